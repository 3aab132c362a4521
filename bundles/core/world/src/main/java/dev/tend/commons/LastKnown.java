package dev.tend.commons;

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

/** A copy of the mirror on this machine's disk, for a start at which the World does not answer. */
final class LastKnown {
  /** There once the copy is complete, so that an empty World differs from an unknown one. */
  private static final String COMPLETE = Keys.ROOT + "complete";

  private final Store disk;
  private final Mirror mirror;
  private final Log log;
  private final ExecutorService thread =
      Executors.newSingleThreadExecutor(
          Thread.ofPlatform().daemon().name("tend-world-copy").factory());
  private Set<String> unsaved = new HashSet<>();
  private boolean complete;
  private boolean complained;

  LastKnown(Store disk, Mirror mirror, Log log) {
    this.disk = disk;
    this.mirror = mirror;
    this.log = log;
  }

  /** Fills the mirror, and tells whether there was anything to fill it from. */
  boolean recall() throws InterruptedException {
    try {
      List<Store.Entry> entries = new ArrayList<>(disk.read(Keys.ROOT).entries());
      complete = entries.removeIf(entry -> entry.key().equals(COMPLETE));
      var _ = mirror.apply(new Store.Changes(0, true, entries, Set.of()));
    } catch (Failure e) {
      complain(e);
    }
    return complete;
  }

  /** Call it under the mirror's lock with each update, so that what is saved is of one revision. */
  synchronized void save(Set<String> changed) {
    changed.stream().filter(LastKnown::lasts).forEach(unsaved::add);
    if (!unsaved.isEmpty() || !complete) {
      thread.execute(this::write);
    }
  }

  /** Who holds a name or a lock is worth nothing once it is old. */
  private static boolean lasts(String key) {
    Keys.OfHost own = Keys.OfHost.parse(key);
    return own == null
        ? key.startsWith(Keys.STRINGS)
        : !Set.of(Keys.SESSION, Keys.CHALLENGE, Keys.LEASE).contains(own.rest());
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
      complain(e);
      synchronized (this) {
        unsaved.addAll(keys);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void complain(Failure failure) {
    if (!complained) {
      complained = true;
      log.warn("its last known state cannot be kept: " + failure.message());
    }
  }

  void close() {
    thread.close();
    disk.close();
  }
}
