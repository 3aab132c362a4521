package dev.tend.world.cluster;

import dev.tend.api.Bytes;
import dev.tend.api.world.StoreContext;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** This host's etcd: runs while the host is a member, and at no other time. For one thread. */
final class Server {
  private static final Duration FIRST_PAUSE = Duration.ofMillis(250);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);

  private final StoreContext context;
  private final Setup setup;
  private final Setup.Serving serving;
  private final Memory memory;
  private final DataFolder data;
  private final Runnable listener;
  private final VersionCheck versionCheck;
  private volatile @Nullable Child child;
  private boolean hasServed;
  private boolean recovering;
  private Duration pause = Duration.ZERO;
  private long lastEvent;
  private Optional<String> tooOld = Optional.empty();
  private Optional<String> failureToStart = Optional.empty();

  Server(
      StoreContext context, Setup setup, Setup.Serving serving, Memory memory, Runnable listener) {
    this.context = context;
    this.setup = setup;
    this.serving = serving;
    this.memory = memory;
    this.listener = listener;
    data = new DataFolder(context.folder());
    versionCheck = new VersionCheck(serving.binary(), context.machine());
  }

  /** Its client URLs while it serves. For any thread. */
  List<URI> urlsIfServing() {
    Child running = child;
    return running != null && running.hasServed() && !running.hasEnded()
        ? serving.clientUrls()
        : List.of();
  }

  /** Whether the cluster is to be learnt from this server, and from no other. For any thread. */
  boolean founds() {
    return memory.cluster() == 0 && (data.holdsMember() || !memory.knowsCluster());
  }

  /** Whether it is the only member that this host knows of, and no seed could tell of more. */
  boolean isAlone() {
    return setup.seeds().isEmpty() && knowsNoOtherMember() && memory.spares().isEmpty();
  }

  private boolean knowsNoOtherMember() {
    return memory.seats().stream().allMatch(seat -> seat.id() == memory.member());
  }

  Offer offer(boolean leaving) {
    return new Offer(
        context.hostname(),
        memory.identity(),
        serving.peerUrls(),
        serving.clientUrls(),
        child != null || data.holdsMember() ? memory.member() : 0,
        leaving,
        tooOld.isEmpty(),
        problem());
  }

  /** Why it cannot run, although the cluster wants it or may come to want it. */
  Optional<String> problem() {
    return tooOld.or(() -> failureToStart);
  }

  /** Starts or stops it as the cluster has it. With no view, data is taken to be a member's. */
  void follow(@Nullable View view, boolean mayJoin) throws IOException, InterruptedException {
    Child running = child;
    if (running != null && running.hasServed()) {
      hasServed = true;
      tooOld = Optional.empty();
      failureToStart = Optional.empty();
    } else if (view != null && setup.active()) {
      reviewProblem(view);
    }
    if (view != null
        && (running != null || data.holdsMember())
        && view.seat(memory.member()).isEmpty()) {
      discard();
      memory.becomeMember(0);
      pause = Duration.ZERO;
      context.log().info("this host is no longer a member of the cluster");
    } else if (running != null && running.hasEnded()) {
      mourn(running);
    }
    heedRecoveryRequest(view);
    if (child == null && System.nanoTime() - lastEvent >= pause.toNanos()) {
      startIfDue(view, mayJoin);
    }
  }

  private void reviewProblem(View view) throws InterruptedException {
    if (view.version().isPresent()) {
      tooOld = versionCheck.objectionTo(view.version().get());
    }
    // The etcd of a removed member fails by design, and a full cluster never tries a spare again.
    boolean unneeded = view.voters().size() >= view.idealSize().orElse(0);
    if (view.seat(memory.member()).isEmpty() && (unneeded || data.holdsMember())) {
      failureToStart = Optional.empty();
    }
  }

  private void heedRecoveryRequest(@Nullable View view) throws IOException {
    if (view != null || (recovering && !urlsIfServing().isEmpty())) {
      recovering = false;
      Files.deleteIfExists(data.recoveryRequest());
    } else if (!recovering && data.holdsMember() && Files.exists(data.recoveryRequest())) {
      context.log().warn("recovering: this host becomes the cluster's only member");
      stop();
      recovering = true;
      pause = Duration.ZERO;
    }
  }

  private void startIfDue(@Nullable View view, boolean mayJoin)
      throws IOException, InterruptedException {
    if (data.holdsMember()) {
      start(List.of(), "--force-new-cluster=" + recovering);
    } else if (founds()) {
      if (!(context instanceof AdHoc)) {
        String seeds = Urls.join(serving.clientUrls());
        context.log().info("starting a new cluster; other hosts join with --seeds " + seeds);
      }
      // The token gives it an id that no earlier cluster at these URLs has had.
      start(List.of(), "--initial-cluster-token=" + UUID.randomUUID());
    } else if (view != null && mayJoin) {
      for (Seat seat : view.seats()) {
        if (offer(false).isFor(seat)) {
          data.setAside();
          memory.becomeMember(seat.id());
          memory.save();
          context.log().info("joining the cluster as a member");
          start(
              view.seats().stream().filter(other -> !other.equals(seat)).toList(),
              "--initial-cluster-state=existing");
          return;
        }
      }
    }
  }

  private void start(List<Seat> others, String manner) throws IOException {
    data.make();
    String name = Seat.nameInEtcd(context.hostname());
    StringJoiner members = new StringJoiner(",");
    serving.peerUrls().forEach(url -> members.add(name + "=" + url));
    // etcd goes by URL here, and a dead member may have this host's name.
    others.forEach(seat ->
        seat.peerUrls().forEach(url -> members.add(Long.toHexString(seat.id()) + "=" + url)));
    List<String> command = new ArrayList<>();
    Collections.addAll(
        command,
        serving.binary().toString(),
        "--name=" + name,
        "--data-dir=" + data.path(),
        "--listen-client-urls=" + Urls.join(Urls.resolve(serving.clientUrls())),
        "--advertise-client-urls=" + Urls.join(serving.clientUrls()),
        "--listen-peer-urls=" + Urls.join(Urls.resolve(serving.peerUrls())),
        "--initial-advertise-peer-urls=" + Urls.join(serving.peerUrls()),
        "--initial-cluster=" + members,
        manner,
        // A member that comes back from a partition must not unseat the leader.
        "--pre-vote=true",
        // Policy guards the quorum. etcd's own check holds each change back for five seconds.
        "--strict-reconfig-check=false",
        "--auto-compaction-mode=periodic",
        "--auto-compaction-retention=5m",
        "--snapshot-count=10000",
        "--enable-grpc-gateway=false");
    if (context instanceof AdHoc) {
      // It has no peer to wait for, so its election should cost no time.
      Collections.addAll(command, "--heartbeat-interval=10", "--election-timeout=50");
    }
    command.addAll(setup.security().flagsOfEtcd());
    lastEvent = System.nanoTime();
    child = new Child(command, context.log(), listener);
  }

  private void mourn(Child ended) {
    child = null;
    boolean lasted = System.nanoTime() - lastEvent > LONGEST_PAUSE.toNanos();
    boolean first = lasted || pause.isZero();
    pause = first ? FIRST_PAUSE : Collections.min(List.of(pause.multipliedBy(2), LONGEST_PAUSE));
    lastEvent = System.nanoTime();
    List<String> lines = ended.lastLines();
    if (first && !ended.hasServed()) {
      lines.forEach(line -> context.log().warn("etcd: " + line));
    }
    String why = "etcd cannot start (" + ended.ending() + ")" + cause(lines);
    if (knowsNoOtherMember() && !hasServed) {
      pause = LONGEST_PAUSE;
      context.fail(why);
    } else {
      // One failure may come of a change of membership, and a removed member exits with 0.
      if (!first && !ended.hasServed() && !ended.ending().equals("status 0")) {
        failureToStart = Optional.of(why);
      }
      context.log().warn("etcd has ended (" + ended.ending() + "), and will be started again");
    }
  }

  private static String cause(List<String> lines) {
    if (lines.stream().anyMatch(line -> line.contains("address already in use"))) {
      return ": a port is in use; give other --client-urls and --server-urls, or use the etcd that"
          + " runs there with --no-server --seeds";
    }
    return lines.isEmpty() ? "" : ": " + messageIn(lines.getLast());
  }

  /** Leaves out the time and the stack trace. etcd 3.4 logs text, and later versions JSON. */
  private static String messageIn(String line) {
    try {
      Document json = Document.parse(Bytes.utf8(line));
      return json.text("msg") + ": " + json.text("error");
    } catch (IllegalArgumentException _) {
      return line.replaceFirst("^[-\\d]+ [:.\\d]+ . \\| ", "");
    }
  }

  /** Stops it, and puts its data where no server looks. */
  void discard() throws IOException {
    stop();
    data.setAside();
  }

  void stop() {
    Child running = child;
    child = null;
    if (running != null) {
      running.stop();
    }
  }
}
