package dev.tend.commons;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.Log;
import dev.tend.api.graph.Declaration;
import dev.tend.api.graph.ResourceId;
import dev.tend.api.graph.Value;
import dev.tend.api.kind.Change;
import dev.tend.api.world.Store;
import dev.tend.api.world.StoreContext;
import dev.tend.api.world.World;
import dev.tend.engine.LockHolder;
import dev.tend.engine.inner.WorldAdmin;
import dev.tend.engine.world.ExportedResource;
import dev.tend.engine.world.LockClaim;
import dev.tend.engine.world.WorldLink;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Wires a store, its mirror, and the threads that read and write it. */
final class Link implements WorldLink {
  /** Until then a World that has not answered counts as starting, not as unreachable. */
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private static final Duration PATIENCE_OF_A_VISITOR = Duration.ofSeconds(8);

  private static final Duration TO_CATCH_UP = Duration.ofSeconds(3);

  final Mirror mirror = new Mirror();
  final HostExpiry expiry = new HostExpiry(mirror);
  final Watchers watchers = new Watchers();
  final Contact contact;
  final Log log;
  private final Options options;
  private final Store.Opener stores;
  private final AtomicBoolean answered = new AtomicBoolean();
  private volatile String hostname;
  private volatile @Nullable Pen pen;
  private volatile @Nullable Writer writer;
  private volatile @Nullable LastKnown lastKnown;
  private @Nullable Reader reader;

  Link(Options options, Store.Opener stores) {
    this.options = options;
    this.stores = stores;
    log = options.log();
    hostname = options.hostname();
    Duration patience = isVisitor() ? PATIENCE_OF_A_VISITOR : PATIENCE;
    contact = new Contact(log, stores.isShared() ? patience : Duration.ZERO, this::contactChanged);
  }

  /** A shared store is opened only under the host's final name, which it may give to a server. */
  void begin(Store.Opener local) throws Failure, InterruptedException {
    stores.validate(opening(options.choice().name()));
    if (!isShared()) {
      connect();
      contact.awaitFirst(PATIENCE);
    } else if (!isVisitor() && keepsLastKnown()) {
      LastKnown copy = new LastKnown(local.open(opening("last-known")), mirror, log);
      lastKnown = copy;
      if (copy.recall()) {
        contact.recalled();
      }
    }
  }

  /** The World of remote hosts must not replace the copy of the cluster that the prefix is in. */
  private boolean keepsLastKnown() {
    Map<String, String> worldOptions = options.choice().options();
    return !worldOptions.containsKey(WorldLink.TRANSIENT)
        && !worldOptions.containsKey(WorldLink.AD_HOC);
  }

  private Opening opening(String folder) {
    return new Opening(options, hostname, options.folder().resolve(folder), contact, expiry);
  }

  private synchronized void connect() throws Failure {
    if (pen == null) {
      Store store = stores.open(opening(options.choice().name()));
      pen = new Pen(store, mirror);
      contact.beginToConnect();
      reader = new Reader(store, contact, this::take);
      reader.start();
    }
  }

  private void take(Store.Changes changes) {
    Mirror.Update update;
    synchronized (mirror) {
      update = mirror.apply(changes);
      LastKnown copy = lastKnown;
      if (copy != null && !options.readOnly()) {
        copy.save(update.changed());
      }
    }
    if (update.movedExports()) {
      watchers.exportsChanged();
      options.listener().run();
    }
    watchers.changed(update.changed());
    Writer active = writer;
    if (active != null) {
      active.notice(update.changed());
      // A claim to a name is defended by writing it again, with the same value.
      active.notice(
          changes.entries().stream()
              .map(Store.Entry::key)
              .filter(key -> key.endsWith(Keys.SESSION))
              .toList());
    }
  }

  private void contactChanged() {
    boolean answers = contact.answers();
    boolean before = answered.getAndSet(answers);
    Writer active = writer;
    if (active != null) {
      active.locksmith.tellAll();
      if (answers) {
        active.wake();
      }
    }
    if (answers && !before) {
      watchers.reconnected();
    }
    options.listener().run();
  }

  boolean isShared() {
    return stores.isShared();
  }

  private boolean isVisitor() {
    return options.role() == StoreContext.Role.VISITOR;
  }

  String hostname() {
    return hostname;
  }

  Pen pen() throws Failure {
    Pen open = pen;
    if (open == null) {
      throw new Failure("the World is unreachable: Tend connects once a graph has loaded")
          .untouched();
    }
    return open;
  }

  /** For a write that its caller waits for, which is refused under noop or from a stale mirror. */
  Pen penForDirectWrite() throws Failure {
    if (options.readOnly()) {
      throw new Failure("nothing is written to the World under noop").untouched();
    }
    contact.requireCurrent();
    return pen();
  }

  /**
   * What holds while this process has its host's name, which it waits for; none if it needs none.
   */
  Optional<Store.Condition> nameFence() throws Failure, InterruptedException {
    Writer active = writer;
    if (active == null || !isShared()) {
      return Optional.empty();
    }
    if (!contact.awaitName()) {
      throw new Failure("this host has not been given its name, " + hostname);
    }
    return Optional.of(active.fence());
  }

  /** The writer finds out when the World answers again, and the watchers then hear of that. */
  void writeFailed(Failure failure) {
    if (writer != null) {
      contact.wrote(failure);
    }
  }

  @Override
  public World world() {
    return new Strings(this);
  }

  @Override
  public WorldAdmin admin() {
    return new Operator(this, isVisitor());
  }

  @Override
  public State state() {
    Writer active = writer;
    return contact.state(active != null && active.hasWork());
  }

  @Override
  public void join(String name) throws Failure {
    hostname = name;
    connect();
  }

  @Override
  public void awaitContact(Duration longest) throws InterruptedException {
    contact.awaitFirst(longest);
  }

  @Override
  public void awaitName(Duration forContact) throws InterruptedException {
    contact.awaitFirst(forContact);
    var _ = contact.awaitName();
  }

  @Override
  public void catchUp() throws InterruptedException {
    try {
      if (isShared() && contact.isCurrent()) {
        // Another program's writes to the same etcd raise a revision that the watch never sees.
        var _ = mirror.awaitRevision(pen().store().read(Keys.LOCKS).revision(), TO_CATCH_UP);
      }
    } catch (Failure _) {
      // The reader finds that out too, and reports it.
    }
  }

  @Override
  public void announce(Optional<Value.Mapping> facts) {
    writer().share(null, facts);
  }

  @Override
  public void publish(List<Declaration> exports, Optional<Value.Mapping> facts) {
    writer().share(exports, facts);
  }

  private synchronized Writer writer() {
    Writer active = writer;
    if (active == null) {
      Pen open = Objects.requireNonNull(pen, "join comes first");
      Presence presence =
          new Presence(open, hostname, seat(), options.choice().hostTtl(), contact, log);
      ShutdownProbe shutdown = isShared() ? new ShutdownProbe(options.machine().processes()) : null;
      active = new Writer(open, hostname, presence, expiry, shutdown, contact, options.listener());
      writer = active;
      active.start();
    }
    return active;
  }

  /** Names the prefix, so that no other machine, container or clone has the same name. */
  private String seat() {
    if (!isShared()) {
      return Presence.ALONE;
    }
    try {
      Path prefix = Objects.requireNonNull(options.folder().getParent());
      String boot = Files.readString(Path.of("/proc/sys/kernel/random/boot_id"));
      Object file = Files.readAttributes(prefix, BasicFileAttributes.class).fileKey();
      return UUID.nameUUIDFromBytes(Bytes.utf8(boot + prefix + file).toArray()).toString();
    } catch (IOException unknown) {
      return UUID.randomUUID().toString();
    }
  }

  @Override
  public Map<ResourceId, Change.Verb> differenceTo(List<Declaration> exports) {
    Map<ResourceId, Bytes> stored = mirror.exportsOf(hostname);
    Map<ResourceId, Change.Verb> difference = new HashMap<>();
    stored.keySet().forEach(id -> difference.put(id, Change.Verb.REMOVE));
    for (Declaration export : exports) {
      Bytes before = stored.get(export.id());
      if (StoredExport.encode(export).equals(before)) {
        difference.remove(export.id());
      } else {
        difference.put(export.id(), before == null ? Change.Verb.CREATE : Change.Verb.UPDATE);
      }
    }
    return difference;
  }

  @Override
  public ExportedResource.Changes takeExports() {
    return mirror.takeExports();
  }

  @Override
  public LockClaim claim(String lock, int size, String graph, Runnable listener) {
    return writer().locksmith.claim(lock, size, graph, listener);
  }

  @Override
  public Map<String, String> keptLocks() {
    Writer active = writer;
    return active == null ? Map.of() : active.locksmith.kept();
  }

  @Override
  public List<LockHolder> lockHolders() {
    return mirror.under(Keys.LOCKS).stream()
        .map(LockSlot::new)
        .map(slot ->
            new LockHolder(
                slot.lock(),
                slot.host(),
                slot.since(),
                slot.reason(),
                slot.isStuck(),
                mirror.get(Keys.host(slot.host()) + Keys.SESSION) != null))
        .toList();
  }

  @Override
  public synchronized void close() {
    boolean interrupted = Thread.interrupted();
    try {
      Writer active = writer;
      if (active != null) {
        active.stop();
      }
      if (reader != null) {
        reader.stop();
      }
    } catch (InterruptedException e) {
      interrupted = true;
    }
    LastKnown copy = lastKnown;
    if (copy != null) {
      copy.close();
    }
    Pen open = pen;
    if (open != null) {
      open.store().close();
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
