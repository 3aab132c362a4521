package dev.tend.world.cluster;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.machine.Access;
import dev.tend.api.world.StoreContext;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * What the prefix remembers of its cluster, in {@code cluster.json}. A host that remembers one
 * never starts another. For any thread.
 */
final class Memory {
  private static final String FILE = "cluster.json";
  private static final String VERSION = "1";
  private static final int MOST_SPARES = 16;
  private static final String SCHEME = "scheme";

  /** The command line reads these two back, and the store has no other use for them. */
  private static final String HOSTNAME = "hostname";

  private static final String OWN_GRAPH = "own-graph";

  private static final List<String> TO_CONNECT =
      List.of(Security.CREDENTIALS, Security.ALLOW_PLAINTEXT, HOSTNAME);
  private static final List<String> TO_SERVE =
      List.of(Setup.CLIENT_URLS, Setup.SERVER_URLS, Setup.ETCD_BINARY);

  private final StoreContext context;
  private final Map<String, String> options = new HashMap<>();
  private String identity = UUID.randomUUID().toString();
  private long cluster;
  private long member;
  private String scheme = "";
  private List<Seat> seats = List.of();
  private List<URI> spares = List.of();
  private Bytes saved = Bytes.EMPTY;

  private Memory(StoreContext context) {
    this.context = context;
  }

  static Memory recall(StoreContext context) throws Failure {
    Memory memory = new Memory(context);
    Path file = context.folder().resolve(FILE);
    try {
      memory.read(Bytes.copyOf(Files.readAllBytes(file)));
    } catch (NoSuchFileException _) {
      // This prefix has never been in a cluster.
    } catch (IllegalArgumentException e) {
      throw new Failure(
          file + " cannot be used: " + e.getMessage() + "; delete it, and join again with --seeds");
    } catch (IOException e) {
      // Someone who names the seeds needs nothing from a prefix that is not theirs.
      if (context.role() != StoreContext.Role.VISITOR
          || !context.options().containsKey(Setup.SEEDS)) {
        throw new Failure(file + " cannot be read; is this the user who runs Tend?");
      }
    }
    return memory;
  }

  private synchronized void read(Bytes bytes) {
    Document document = Document.parse(bytes);
    if (!document.text("version").equals(VERSION)) {
      throw new IllegalArgumentException("a newer Tend wrote it");
    }
    identity = document.text("identity");
    cluster = document.id("cluster");
    member = document.id("member");
    spares = document.urls("spares");
    for (List<String> names : List.of(TO_CONNECT, TO_SERVE, List.of(Setup.SEEDS, OWN_GRAPH))) {
      copy(names, document.fields());
    }
    String implied = options.containsKey(Security.CREDENTIALS) ? "https" : "http";
    scheme = document.fields().getOrDefault(SCHEME, implied);
    List<Seat> found = new ArrayList<>();
    for (int i = 0; document.fields().containsKey(i + ".id"); i++) {
      found.add(
          new Seat(
              document.id(i + ".id"),
              document.text(i + ".name"),
              List.of(),
              document.urls(i + ".client-urls"),
              Boolean.parseBoolean(document.text(i + ".voting")),
              Seat.State.SILENT));
    }
    seats = List.copyOf(found);
    saved = bytes;
  }

  /**
   * Other seeds than before may lead to another cluster, unless this host holds data of this one.
   */
  synchronized void reconsider(Setup setup, boolean holdsData) {
    boolean bound = holdsData && context.role() != StoreContext.Role.VISITOR;
    if (!seeds().isEmpty()) {
      trust(setup.security().inOwnScheme(seeds()));
    }
    if (!setup.seeds().isEmpty() && !bound) {
      if (!Urls.same(seeds(), setup.seeds())) {
        forgetCluster();
      }
      trust(setup.seeds());
    }
    copy(TO_CONNECT, setup.options());
    // A single pass as a client does not end this host's part as a server.
    if (setup.serving().isPresent() || context.role() == StoreContext.Role.RESIDENT) {
      copy(TO_SERVE, setup.serving().isPresent() ? setup.options() : Map.of());
    }
    setup
        .serving()
        .ifPresent(own -> {
          options.put(Setup.CLIENT_URLS, Urls.join(own.clientUrls()));
          options.put(Setup.SERVER_URLS, Urls.join(own.peerUrls()));
        });
    if (setup.options().containsKey(OWN_GRAPH)) {
      options.put(OWN_GRAPH, "true");
    }
  }

  /** Makes these options the same as in the source, in which they may be missing. */
  private void copy(List<String> names, Map<String, String> source) {
    names.forEach(name -> options.compute(name, (_, _) -> source.get(name)));
  }

  synchronized void forgetCluster() {
    cluster = 0;
    member = 0;
    seats = List.of();
    spares = List.of();
  }

  synchronized void trust(List<URI> seeds) {
    options.put(Setup.SEEDS, Urls.join(seeds));
  }

  synchronized boolean knowsCluster() {
    return cluster != 0 || !seeds().isEmpty();
  }

  /** Those of the last run that it takes to connect and to serve. */
  synchronized Map<String, String> options() {
    return Map.copyOf(options);
  }

  synchronized List<URI> seeds() {
    return Urls.split(options.getOrDefault(Setup.SEEDS, ""));
  }

  /** Tells this prefix from another that claims the same host name. */
  synchronized String identity() {
    return identity;
  }

  /** The cluster's id. It is 0 for none, and for an etcd that someone else runs. */
  synchronized long cluster() {
    return cluster;
  }

  /** The member whose data this prefix holds, or 0. */
  synchronized long member() {
    return member;
  }

  /** The scheme of the members' URLs in this host's data. It is empty for a new prefix. */
  synchronized String scheme() {
    return scheme;
  }

  synchronized void useScheme(String next) {
    scheme = next;
  }

  synchronized void becomeMember(long id) {
    member = id;
  }

  synchronized List<Seat> seats() {
    return seats;
  }

  /** Where servers may have come up while this host was away. */
  synchronized List<URI> spares() {
    return spares;
  }

  synchronized void learn(View view) {
    cluster = view.cluster();
    seats = view.seats();
    spares =
        view.offers().stream()
            .filter(offer -> view.seat(offer.member()).isEmpty())
            .flatMap(offer -> offer.clientUrls().stream())
            .limit(MOST_SPARES)
            .toList();
  }

  /** Writes only if something has changed. */
  synchronized void save() throws IOException, InterruptedException {
    Map<String, String> fields = new HashMap<>(options);
    fields.put("version", VERSION);
    fields.put("identity", identity);
    fields.put(SCHEME, scheme);
    fields.put("cluster", Long.toHexString(cluster));
    fields.put("member", Long.toHexString(member));
    fields.put("spares", Urls.join(spares));
    for (int i = 0; i < seats.size(); i++) {
      Seat seat = seats.get(i);
      fields.put(i + ".id", Long.toHexString(seat.id()));
      fields.put(i + ".name", seat.name());
      fields.put(i + ".client-urls", Urls.join(seat.clientUrls()));
      fields.put(i + ".voting", Boolean.toString(seat.voting()));
    }
    Bytes bytes = new Document(fields).bytes();
    if (!bytes.equals(saved) && context.role() != StoreContext.Role.VISITOR) {
      new DataFolder(context.folder()).make();
      context
          .machine()
          .disk()
          .replace(context.folder().resolve(FILE), bytes, Access.KEEP.withMode(0600));
      saved = bytes;
    }
  }
}
