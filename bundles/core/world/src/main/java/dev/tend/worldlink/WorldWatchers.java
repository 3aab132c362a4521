package dev.tend.worldlink;

import dev.tend.api.Signal;
import dev.tend.api.Subscription;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Signals the kinds and GAPIs that watch a string, the hosts or the exports. For any thread. */
final class WorldWatchers {
  /** By the escaped key of the string. */
  private final Map<String, Set<Signal>> ofKeys = new ConcurrentHashMap<>();

  private final Set<Signal> ofHosts = ConcurrentHashMap.newKeySet();
  private final Set<Signal> ofExports = ConcurrentHashMap.newKeySet();

  Subscription watchExports(Signal signal) {
    ofExports.add(signal);
    return () -> ofExports.remove(signal);
  }

  Subscription watchHosts(Signal signal) {
    ofHosts.add(signal);
    return () -> ofHosts.remove(signal);
  }

  synchronized Subscription watch(String key, Signal signal) {
    String escaped = WorldKeys.escape(key);
    ofKeys.computeIfAbsent(escaped, _ -> ConcurrentHashMap.newKeySet()).add(signal);
    return () -> unwatch(escaped, signal);
  }

  private synchronized void unwatch(String escaped, Signal signal) {
    ofKeys.computeIfPresent(
        escaped, (_, signals) -> signals.remove(signal) && signals.isEmpty() ? null : signals);
  }

  void exportsChanged() {
    ofExports.forEach(Signal::changed);
  }

  /** Signals each watcher of any of these stored keys once. */
  void changed(Set<String> keys) {
    Set<Signal> affected = new HashSet<>();
    for (String key : keys) {
      WorldKeys.HostKey hostKey = WorldKeys.HostKey.parse(key);
      String rest = hostKey == null ? "" : hostKey.rest();
      if (key.startsWith(WorldKeys.STRINGS)) {
        affected.addAll(ofKeys.getOrDefault(key.substring(WorldKeys.STRINGS.length()), Set.of()));
      } else if (rest.startsWith(WorldKeys.ENTRIES)) {
        affected.addAll(ofKeys.getOrDefault(rest.substring(WorldKeys.ENTRIES.length()), Set.of()));
      } else if (rest.equals(WorldKeys.FACTS)) {
        affected.addAll(ofHosts);
      }
    }
    affected.forEach(Signal::changed);
  }

  /** Signals every watcher of a string, so that those whose writes have failed try again. */
  void reconnected() {
    ofKeys.values().forEach(signals -> signals.forEach(Signal::lost));
  }
}
