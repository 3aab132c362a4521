package dev.tend.worldlink;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.Log;
import dev.tend.api.world.Store;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** A copy of the mirror on disk, which is used if the World is unreachable when Tend starts. */
final class LastKnownState {
  /** Exists once the copy is complete, so that an empty World differs from an unknown one. */
  private static final String COMPLETE = WorldKeys.ROOT + "complete";

  private final Store disk;
  private final StoreMirror mirror;
  private final Log log;
  private final ExecutorService thread =
      Executors.newSingleThreadExecutor(
          Thread.ofPlatform().daemon().name("tend-world-copy").factory());
  private Set<String> unsaved = new HashSet<>();
  private boolean complete;
  private boolean warned;

  LastKnownState(Store disk, StoreMirror mirror, Log log) {
    this.disk = disk;
    this.mirror = mirror;
    this.log = log;
  }

  /** Fills the mirror from the copy. Returns whether there was a complete copy. */
  boolean load() throws InterruptedException {
    try {
      List<Store.Entry> entries = new ArrayList<>(disk.read(WorldKeys.ROOT).entries());
      complete = entries.removeIf(entry -> entry.key().equals(COMPLETE));
      var _ = mirror.apply(new Store.Changes(0, true, entries, Set.of()));
    } catch (Failure e) {
      warnOnce(e);
    }
    return complete;
  }

  /** Call it under the mirror's lock with each update, so that what is saved is of one revision. */
  synchronized void save(Set<String> changed) {
    changed.stream().filter(LastKnownState::isWorthKeeping).forEach(unsaved::add);
    if (!unsaved.isEmpty() || !complete) {
      thread.execute(this::write);
    }
  }

  /** Sessions and locks are not kept, since it is of no use to know who held them earlier. */
  private static boolean isWorthKeeping(String key) {
    WorldKeys.HostKey hostKey = WorldKeys.HostKey.parse(key);
    return hostKey == null
        ? key.startsWith(WorldKeys.STRINGS)
        : !Set.of(WorldKeys.SESSION, WorldKeys.CHALLENGE, WorldKeys.LEASE).contains(hostKey.rest());
  }

  private void write() {
    List<Store.Write> writes = new ArrayList<>();
    Set<String> keys;
    synchronized (mirror) {
      synchronized (this) {
        if (unsaved.isEmpty() && complete) {
          return;
        }
        keys = unsaved;
        unsaved = new HashSet<>();
        complete = true;
      }
      for (String key : keys) {
        Store.Entry entry = mirror.get(key);
        writes.add(
            entry == null
                ? new Store.Delete(key)
                : new Store.Put(key, entry.value(), Store.NO_LEASE));
      }
    }
    writes.add(new Store.Put(COMPLETE, Bytes.utf8("true"), Store.NO_LEASE));
    try {
      // The local store takes any number of writes in one transaction.
      var _ = disk.commit(List.of(), writes);
    } catch (Failure e) {
      warnOnce(e);
      synchronized (this) {
        unsaved.addAll(keys);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void warnOnce(Failure failure) {
    if (!warned) {
      warned = true;
      log.warn("its last known state cannot be kept: " + failure.message());
    }
  }

  void close() {
    thread.close();
    disk.close();
  }
}
