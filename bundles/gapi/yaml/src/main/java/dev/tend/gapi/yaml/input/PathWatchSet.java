package dev.tend.gapi.yaml.input;

import dev.tend.api.Signal;
import dev.tend.api.Subscription;
import dev.tend.api.gapi.GapiContext;
import dev.tend.api.machine.PathWatches.Scope;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;

/** The watches of one scope. They last from load to load, so no change falls between two. */
final class PathWatchSet {
  private final GapiContext context;
  private final Scope scope;
  private final Map<Path, Subscription> watches = new HashMap<>();
  private final Set<Path> used = new HashSet<>();
  private final Signal reload;
  private boolean closed;

  PathWatchSet(GapiContext context, Scope scope) {
    this.context = context;
    this.scope = scope;
    reload = context.inputSignal();
  }

  synchronized void beginLoad() {
    used.clear();
  }

  synchronized void add(Path path) {
    Path absolute = path.toAbsolutePath();
    if (closed || !context.watching() || !used.add(absolute) || watches.containsKey(absolute)) {
      return;
    }
    try {
      watches.put(absolute, context.machine().pathWatches().watch(absolute, scope, reload));
    } catch (IOException refused) {
      reload.degraded("changes to " + path + " will go unnoticed: " + refused.getMessage());
    }
  }

  synchronized void closeUnused() {
    for (Iterator<Map.Entry<Path, Subscription>> all = watches.entrySet().iterator();
        all.hasNext(); ) {
      Map.Entry<Path, Subscription> watch = all.next();
      if (!used.contains(watch.getKey())) {
        watch.getValue().close();
        all.remove();
      }
    }
  }

  synchronized void close() {
    closed = true;
    used.clear();
    closeUnused();
  }
}
