package dev.tend.gapi.yaml.input;

import dev.tend.api.Failure;
import dev.tend.api.Signal;
import dev.tend.api.Subscription;
import dev.tend.api.gapi.GapiContext;
import dev.tend.api.graph.Value;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;

/** Every look at the World that a load takes. Each thing is watched before it is looked at. */
public final class WorldInputs {
  /** Stands for the hosts among the keys, none of which is empty. */
  private static final String HOSTS = "";

  private final GapiContext context;
  private final Signal reload;
  private final Map<String, Subscription> watches = new HashMap<>();
  private final Set<String> used = new HashSet<>();

  /** All resources of one load see the same value of a key. */
  private final Map<String, Optional<String>> read = new HashMap<>();

  private boolean closed;

  WorldInputs(GapiContext context) {
    this.context = context;
    reload = context.inputSignal();
  }

  synchronized void beginLoad() {
    used.clear();
    read.clear();
  }

  public synchronized Optional<String> string(String key) throws Failure {
    if (!read.containsKey(key)) {
      watch(key);
      read.put(key, context.world().get(key));
    }
    return read.getOrDefault(key, Optional.empty());
  }

  public synchronized SortedMap<String, Value.Mapping> hosts() throws Failure {
    watch(HOSTS);
    return context.world().hosts();
  }

  private void watch(String key) throws Failure {
    used.add(key);
    if (!closed && context.watching() && !watches.containsKey(key)) {
      watches.put(
          key,
          key.equals(HOSTS)
              ? context.world().watchHosts(reload)
              : context.world().watch(key, reload));
    }
  }

  synchronized void closeUnused() {
    for (Map.Entry<String, Subscription> watch : watches.entrySet()) {
      if (!used.contains(watch.getKey())) {
        watch.getValue().close();
      }
    }
    watches.keySet().retainAll(used);
  }

  synchronized void close() {
    closed = true;
    used.clear();
    closeUnused();
  }
}
