package dev.tend.gapi.yaml.input;

import dev.tend.api.Subscription;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The watches on a graph's inputs. They last from load to load, so no change falls between two. */
final class WatchSet {
  /** Starts a watch, or gives null if it cannot and has reported that. */
  interface Starter<E extends Exception> {
    @Nullable Subscription start() throws E;
  }

  private final Map<Object, Subscription> watches = new HashMap<>();
  private final Set<Object> usedByThisLoad = new HashSet<>();
  private boolean closed;

  synchronized void beginLoad() {
    usedByThisLoad.clear();
  }

  /** Keeps the watch with this key for the current load, and starts it if there is none. */
  synchronized <E extends Exception> void keep(Object key, Starter<E> starter) throws E {
    if (!closed && !usedByThisLoad.contains(key) && !watches.containsKey(key)) {
      Subscription watch = starter.start();
      if (watch != null) {
        watches.put(key, watch);
      }
    }
    usedByThisLoad.add(key);
  }

  synchronized void closeUnused() {
    for (Map.Entry<Object, Subscription> watch : watches.entrySet()) {
      if (!usedByThisLoad.contains(watch.getKey())) {
        watch.getValue().close();
      }
    }
    watches.keySet().retainAll(usedByThisLoad);
  }

  synchronized void close() {
    closed = true;
    usedByThisLoad.clear();
    closeUnused();
  }
}
