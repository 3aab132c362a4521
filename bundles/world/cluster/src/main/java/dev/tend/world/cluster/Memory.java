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
import java.util.Set;
import java.util.UUID;

/**
 * What the prefix remembers of its cluster, in {@code cluster.json}. A host that remembers one
 * never starts another. For any thread.
 */
final class Memory {
  private static final String FILE = "cluster.json";
  private static final String VERSION = "1";
  private static final int MOST_SPARES = 16;

  private final StoreContext context;
  private final Map<String, String> options = new HashMap<>();
  private String identity = UUID.randomUUID().toString();
  private long cluster;
  private long member;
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
    for (String name : List.of(Setup.SEEDS, Security.CREDENTIALS, Security.ALLOW_PLAINTEXT)) {
      if (document.fields().containsKey(name)) {
        options.put(name, document.text(name));
      }
    }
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
    if (!setup.seeds().isEmpty() && !bound) {
      if (!Urls.same(seeds(), setup.seeds())) {
        cluster = 0;
        member = 0;
        seats = List.of();
        spares = List.of();
      }
      trust(setup.seeds());
    }
    options.keySet().retainAll(Set.of(Setup.SEEDS));
    setup
        .security()
        .credentials()
        .ifPresent(path -> options.put(Security.CREDENTIALS, path.toString()));
    if (setup.security().allowPlaintext()) {
      options.put(Security.ALLOW_PLAINTEXT, "true");
    }
  }

  synchronized void trust(List<URI> seeds) {
    options.put(Setup.SEEDS, Urls.join(seeds));
  }

  synchronized boolean knowsCluster() {
    return cluster != 0 || !seeds().isEmpty();
  }

  /** Those of the last run that it takes to connect. */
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
