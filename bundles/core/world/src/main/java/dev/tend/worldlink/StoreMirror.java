package dev.tend.worldlink;

import dev.tend.api.world.Store;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * This process's copy of the World in memory, so that reads never wait. It always shows one
 * revision. For any thread.
 */
final class StoreMirror {
  /**
   * What an update did.
   *
   * @param changed keys that came, went or got another value
   */
  record Update(Set<String> changed, boolean exportsChanged) {}

  private final NavigableMap<String, Store.Entry> keys = new TreeMap<>();
  private final ExportIndex exports = new ExportIndex(keys);
  private long revision;

  static Collection<Store.Entry> under(NavigableMap<String, Store.Entry> keys, String prefix) {
    return keys.subMap(prefix, prefix + Character.MAX_VALUE).values();
  }

  synchronized Update apply(Store.Changes changes) {
    Set<String> gone = new HashSet<>(changes.whole() ? keys.keySet() : changes.deleted());
    Set<String> changed = new HashSet<>();
    for (Store.Entry entry : changes.entries()) {
      Store.Entry before = keys.put(entry.key(), entry);
      gone.remove(entry.key());
      if (before == null || !before.value().equals(entry.value())) {
        changed.add(entry.key());
      }
    }
    for (String key : gone) {
      if (keys.remove(key) != null) {
        changed.add(key);
      }
    }
    revision = changes.revision();
    notifyAll();
    return new Update(changed, exports.update(changed));
  }

  /** Returns whether the mirror has reached the revision in time. */
  synchronized boolean awaitRevision(long wanted, Duration longest) throws InterruptedException {
    long end = System.nanoTime() + longest.toNanos();
    while (revision < wanted && end - System.nanoTime() > 0) {
      TimeUnit.NANOSECONDS.timedWait(this, end - System.nanoTime());
    }
    return revision >= wanted;
  }

  synchronized long revision() {
    return revision;
  }

  synchronized Store.@Nullable Entry get(String key) {
    return keys.get(key);
  }

  synchronized List<Store.Entry> under(String prefix) {
    return List.copyOf(under(keys, prefix));
  }

  /** Maps each host that has any key to its key with this ending, if it has that one. */
  synchronized SortedMap<String, Optional<Store.Entry>> ofEachHost(String rest) {
    SortedMap<String, Optional<Store.Entry>> found = new TreeMap<>();
    String key = keys.ceilingKey(WorldKeys.HOSTS);
    while (key != null && key.startsWith(WorldKeys.HOSTS)) {
      WorldKeys.HostKey hostKey = WorldKeys.HostKey.parse(key);
      if (hostKey != null) {
        found.put(
            hostKey.host(), Optional.ofNullable(keys.get(WorldKeys.host(hostKey.host()) + rest)));
      }
      key =
          keys.higherKey(
              hostKey == null ? key : WorldKeys.host(hostKey.host()) + Character.MAX_VALUE);
    }
    return found;
  }

  ExportIndex exports() {
    return exports;
  }
}
