package dev.tend.commons;

import dev.tend.api.Signal;
import dev.tend.api.Subscription;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Those who wait for a string or for the hosts to change. For any thread. */
final class Watchers {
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
    String escaped = Keys.escape(key);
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
      Keys.OfHost own = Keys.OfHost.parse(key);
      if (key.startsWith(Keys.STRINGS)) {
        woken.addAll(ofKeys.getOrDefault(key.substring(Keys.STRINGS.length()), Set.of()));
      } else if (own != null && own.rest().startsWith(Keys.ENTRIES)) {
        woken.addAll(ofKeys.getOrDefault(own.rest().substring(Keys.ENTRIES.length()), Set.of()));
      } else if (own != null && own.rest().equals(Keys.FACTS)) {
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
