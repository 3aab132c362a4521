package dev.tend.worldlink;

import dev.tend.api.Signal;
import dev.tend.api.Subscription;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Those who wait for a string or for the hosts to change. For any thread. */
final class WorldWatchers {
  private final Map<String, Set<Signal>> ofKeys = new HashMap<>();
  private final Set<Signal> ofHosts = new HashSet<>();

  private final Set<Signal> ofExports = ConcurrentHashMap.newKeySet();

  Subscription watchExports(Signal signal) {
    ofExports.add(signal);
    return () -> ofExports.remove(signal);
  }

  void exportsChanged() {
    ofExports.forEach(Signal::changed);
  }

  synchronized Subscription watch(String key, Signal signal) {
    String escaped = WorldKeys.escape(key);
    ofKeys.computeIfAbsent(escaped, _ -> new HashSet<>()).add(signal);
    return () -> forget(escaped, signal);
  }

  private synchronized void forget(String escaped, Signal signal) {
    ofKeys.computeIfPresent(
        escaped, (_, signals) -> signals.remove(signal) && signals.isEmpty() ? null : signals);
  }

  synchronized Subscription watchHosts(Signal signal) {
    ofHosts.add(signal);
    return () -> forgetOfHosts(signal);
  }

  private synchronized void forgetOfHosts(Signal signal) {
    ofHosts.remove(signal);
  }

  void changed(Set<String> keys) {
    whoWatches(keys).forEach(Signal::changed);
  }

  private synchronized Set<Signal> whoWatches(Set<String> keys) {
    Set<Signal> woken = new HashSet<>();
    for (String key : keys) {
      WorldKeys.HostKey own = WorldKeys.HostKey.parse(key);
      if (key.startsWith(WorldKeys.STRINGS)) {
        woken.addAll(ofKeys.getOrDefault(key.substring(WorldKeys.STRINGS.length()), Set.of()));
      } else if (own != null && own.rest().startsWith(WorldKeys.ENTRIES)) {
        woken.addAll(
            ofKeys.getOrDefault(own.rest().substring(WorldKeys.ENTRIES.length()), Set.of()));
      } else if (own != null && own.rest().equals(WorldKeys.FACTS)) {
        woken.addAll(ofHosts);
      }
    }
    return woken;
  }

  /** Those whose writes have failed can try again. */
  void reconnected() {
    List<Signal> all;
    synchronized (this) {
      all = ofKeys.values().stream().flatMap(Set::stream).toList();
    }
    all.forEach(Signal::lost);
  }
}
