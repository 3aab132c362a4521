package dev.tend.world.cluster;

import dev.tend.api.Failure;
import dev.tend.api.world.Store;
import dev.tend.api.world.StoreContext;
import dev.tend.world.etcd.client.Etcd;
import java.net.URI;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds a server of this host's cluster that has quorum, and asks it. For one thread at a time. */
final class Scout implements AutoCloseable {
  private final StoreContext context;
  private final Setup setup;
  private final Memory memory;
  private final @Nullable Server server;
  private final Etcd.Connector connector;
  private final Etcd prober;
  private @Nullable URI sourceUrl;
  private @Nullable Etcd source;

  /** What a survey has found. */
  sealed interface Sighting {}

  /** The connection leads to the one server that gave the view, until the next survey. */
  record Found(View view, Etcd source) implements Sighting {}

  /**
   * No server with quorum.
   *
   * @param seats the members as last known
   */
  record Lost(String why, List<Seat> seats, Reason reason) implements Sighting {}

  /** Why no server could be used. */
  enum Reason {
    NO_QUORUM,
    /** Another cluster answers where this one did. */
    ANOTHER_CLUSTER,
    /** None answers with TLS, and one does without. */
    PLAINTEXT,
    /** None answers with this user's credentials, and one shows others. */
    UNTRUSTED
  }

  Scout(
      StoreContext context,
      Setup setup,
      Memory memory,
      @Nullable Server server,
      Etcd.Connector connector,
      Etcd prober) {
    this.context = context;
    this.setup = setup;
    this.memory = memory;
    this.server = server;
    this.connector = connector;
    this.prober = prober;
  }

  Sighting survey() throws InterruptedException {
    Probes probes = new Probes(prober, setup.security());
    List<URI> own = server == null ? List.of() : server.urlsIfServing();
    boolean founding = server != null && server.founds();
    List<URI> members = new ArrayList<>(own);
    memory.seats().forEach(seat -> members.addAll(seat.clientUrls()));
    List<URI> others = new ArrayList<>(setup.seeds());
    others.addAll(memory.seeds());
    others.addAll(memory.spares());
    // The leader must not ask a member that it is about to remove.
    URI preferred = own.isEmpty() ? sourceUrl : own.getFirst();
    checkNewSeeds(probes);
    for (List<URI> urls : founding ? List.of(own) : List.of(members, others)) {
      probes.ask(urls);
      for (URI url : probes.leading(urls, memory.cluster(), preferred)) {
        try {
          return look(url, probes, founding, own);
        } catch (Failure failure) {
          probes.failed(url, failure);
        }
      }
    }
    return lost(probes, founding);
  }

  /** A host with data that is given new seeds must not go on in a cluster that is not theirs. */
  private void checkNewSeeds(Probes probes) throws InterruptedException {
    if (memory.cluster() == 0
        || setup.seeds().isEmpty()
        || Urls.same(setup.seeds(), memory.seeds())) {
      return;
    }
    probes.ask(setup.seeds());
    Optional<URI> stranger = probes.stranger(memory.cluster());
    if (stranger.isPresent()) {
      context.fail(ofAnotherCluster(stranger.get()));
    } else if (probes.anyAnswered()) {
      memory.trust(setup.seeds());
    }
  }

  private Found look(URI url, Probes probes, boolean founding, List<URI> own)
      throws Failure, InterruptedException {
    Etcd etcd = connectionTo(url);
    // The read needs quorum, and brings this server's list of members up to date.
    List<Store.Entry> entries = etcd.read(View.KEYS).entries();
    List<Seat> seats =
        etcd.members().stream()
            .map(Scout::seatOf)
            .sorted(Comparator.comparing(Seat::label))
            .toList();
    Etcd.Health health = probes.answerOf(url);
    Optional<Integer> size =
        entries.stream()
            .filter(entry -> entry.key().equals(View.SIZE))
            .findFirst()
            .map(entry -> sizeIn(entry, seats));
    boolean ours = size.isPresent() || founding || memory.cluster() != 0;
    if (ours || context.role() == StoreContext.Role.VISITOR) {
      probes.ask(seats.stream().flatMap(seat -> seat.clientUrls().stream()).toList());
    }
    View view =
        new View(
            health.cluster(),
            health.leader(),
            size,
            probes.judge(seats, health.cluster()),
            entries.stream()
                .filter(entry -> entry.key().startsWith(View.OFFERS))
                .flatMap(entry -> Offer.decode(entry).stream())
                .toList(),
            // An etcd that someone else runs may be behind a proxy, and is reached as we were told.
            ours
                ? endpoints(url, seats, probes, own)
                : setup.seeds().isEmpty() ? memory.seeds() : setup.seeds(),
            health.errors().stream().anyMatch(error -> error.contains("NOSPACE")),
            probes.oldestVersion(health.cluster()));
    if (founding) {
      memory.becomeMember(health.member());
    }
    if (ours) {
      memory.learn(view);
    }
    return new Found(view, etcd);
  }

  private static List<URI> endpoints(URI source, List<Seat> seats, Probes probes, List<URI> own) {
    List<URI> urls =
        seats.stream()
            .filter(Seat::voting)
            .flatMap(seat -> probes.healthyUrlOf(seat, probes.answerOf(source).cluster()).stream())
            .sorted(Comparator.comparing(url -> !own.contains(url)))
            .toList();
    return urls.isEmpty() ? List.of(source) : urls;
  }

  /** A size that makes no sense leaves the cluster as large as it is. */
  private static int sizeIn(Store.Entry entry, List<Seat> seats) {
    String text = entry.value().lossyText().strip();
    return text.matches("[1-9]\\d{0,8}")
        ? Integer.parseInt(text)
        : (int) seats.stream().filter(Seat::voting).count();
  }

  private static Seat seatOf(Etcd.Member member) {
    return new Seat(
        member.id(),
        Seat.hostOf(member.name()),
        member.peerUrls(),
        member.clientUrls(),
        !member.learner(),
        Seat.State.SILENT);
  }

  private Etcd connectionTo(URI url) throws Failure {
    Etcd open = source;
    if (open == null || !url.equals(sourceUrl)) {
      close();
      open = connector.connect(List.of(url), setup.security().credentials());
      source = open;
      sourceUrl = url;
    }
    return open;
  }

  private Lost lost(Probes probes, boolean founding) {
    List<Seat> seats = probes.judge(memory.seats(), memory.cluster());
    Optional<URI> stranger = probes.stranger(memory.cluster());
    if (stranger.isPresent()) {
      return new Lost(ofAnotherCluster(stranger.get()), seats, Reason.ANOTHER_CLUSTER);
    }
    Optional<URI> open = probes.plaintextServer().filter(_ -> !probes.anyAnswered());
    if (open.isPresent()) {
      return new Lost(
          "the etcd at "
              + open.get().getAuthority()
              + " speaks plain text, so any user of this machine can write to it or pose as it; to"
              + " use it all the same, give --allow-plaintext",
          seats,
          Reason.PLAINTEXT);
    }
    Optional<URI> foreign = probes.untrustedServer().filter(_ -> !probes.anyAnswered());
    if (foreign.isPresent()) {
      return new Lost(
          "the server at "
              + foreign.get().getAuthority()
              + " is not trusted: its certificate has expired, or is not from this user's CA in "
              + setup.security().credentials().orElseThrow()
              + "; run Tend as the user who started that server, or give its cluster's --credentials",
          seats,
          Reason.UNTRUSTED);
    }
    String why;
    if (founding) {
      why = "this host's etcd does not serve yet";
    } else if (seats.isEmpty()) {
      why = "no seed answers (" + probes.complaint() + "); " + Setup.FIRST_HOST;
    } else {
      why =
          "no server has quorum ("
              + probes.complaint()
              + "); start the last known members, "
              + seats.stream()
                  .filter(Seat::voting)
                  .map(Seat::label)
                  .collect(Collectors.joining(", "))
              + ", or if most are gone for good see tend cluster recover";
    }
    return new Lost(why, seats, Reason.NO_QUORUM);
  }

  private String ofAnotherCluster(URI url) {
    return url
        + " belongs to another cluster than the one that this host remembers; to join it, stop Tend"
        + " and delete "
        + context.folder();
  }

  @Override
  public void close() {
    if (source != null) {
      source.close();
      source = null;
    }
  }
}
