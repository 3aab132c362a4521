package dev.tend.gapi.yaml.input;

import dev.tend.api.Failure;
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
final class Watched implements Signal {
  private final GapiContext context;
  private final Scope scope;
  private final Map<Path, Subscription> watches = new HashMap<>();
  private final Set<Path> used = new HashSet<>();
  private final Set<String> warnings = new HashSet<>();
  private boolean closed;

  Watched(GapiContext context, Scope scope) {
    this.context = context;
    this.scope = scope;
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
      watches.put(absolute, context.machine().pathWatches().watch(absolute, scope, this));
    } catch (IOException refused) {
      degraded("changes to " + path + " will go unnoticed: " + refused.getMessage());
    }
  }

  synchronized void dropUnused() {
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
    dropUnused();
  }

  @Override
  public void changed() {
    context.signal();
  }

  @Override
  public void lost() {
    context.signal();
  }

  @Override
  public void degraded(String reason) {
    synchronized (warnings) {
      if (warnings.add(reason)) {
        context.log().warn(reason);
      }
    }
  }

  @Override
  public void failed(Failure failure) {
    context.fail("the graph's files can no longer be watched: " + failure.message());
  }
}
