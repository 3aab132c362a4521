package dev.tend.gapi.yaml.input;

import dev.tend.api.Failure;
import dev.tend.api.Signal;
import dev.tend.api.gapi.GapiContext;
import dev.tend.api.graph.Value;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;

/** Reads keys and hosts from the World. Each is watched before it is read. */
public final class WorldInputs {
  private final GapiContext context;
  private final WatchSet watches;
  private final Signal reload;

  /** All resources of one load see the same value of a key. */
  private final Map<String, Optional<String>> valuesRead = new HashMap<>();

  WorldInputs(GapiContext context, WatchSet watches, Signal reload) {
    this.context = context;
    this.watches = watches;
    this.reload = reload;
  }

  void beginLoad() {
    valuesRead.clear();
  }

  public Optional<String> string(String key) throws Failure {
    if (!valuesRead.containsKey(key)) {
      if (context.watching()) {
        watches.keep("key " + key, () -> context.world().watch(key, reload));
      }
      valuesRead.put(key, context.world().get(key));
    }
    return valuesRead.getOrDefault(key, Optional.empty());
  }

  public SortedMap<String, Value.Mapping> hosts() throws Failure {
    if (context.watching()) {
      watches.keep("hosts", () -> context.world().watchHosts(reload));
    }
    return context.world().hosts();
  }
}
