package dev.tend.world.etcd;

import dev.tend.api.Failure;
import dev.tend.api.world.Store.Changes;
import dev.tend.api.world.Store.Entry;
import io.etcd.jetcd.api.Event;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The changes that a watch has received and its reader has not yet taken. Only the latest change of
 * each key is kept. For any thread.
 */
final class WatchBuffer {
  private Map<String, Entry> entries = new LinkedHashMap<>();
  private Set<String> deleted = new HashSet<>();
  private long revision;
  private boolean whole;
  private boolean loaded;
  private @Nullable String error;

  synchronized void replace(Changes all) {
    entries.clear();
    deleted.clear();
    all.entries().forEach(entry -> entries.put(entry.key(), entry));
    revision = all.revision();
    whole = true;
    loaded = true;
    error = null;
    notifyAll();
  }

  /** Adds the events of one response. etcd never splits a transaction across responses. */
  synchronized void add(List<Event> events) {
    long known = revision;
    for (Event event : events) {
      Entry entry = KeyRangeReader.entry(event.getKv());
      if (entry.revision() <= known) {
        continue;
      }
      revision = entry.revision();
      if (event.getType() == Event.EventType.PUT) {
        entries.put(entry.key(), entry);
        deleted.remove(entry.key());
      } else {
        entries.remove(entry.key());
        if (!whole) {
          deleted.add(entry.key());
        }
      }
    }
  }

  /** Makes {@link #take} fail until the next {@link #replace}. Returns whether the error is new. */
  synchronized boolean fail(String why) {
    boolean isNew = !why.equals(error);
    error = why;
    notifyAll();
    return isNew;
  }

  /** Waits for the first reading of the keys to succeed or fail. */
  synchronized Changes take() throws Failure, InterruptedException {
    while (!loaded && error == null) {
      wait();
    }
    if (error != null) {
      throw new Failure(error);
    }
    Changes changes = new Changes(revision, whole, List.copyOf(entries.values()), deleted);
    // Clearing a hash table takes time in proportion to its largest size ever, so it is replaced.
    entries = new LinkedHashMap<>();
    deleted = new HashSet<>();
    whole = false;
    return changes;
  }
}
