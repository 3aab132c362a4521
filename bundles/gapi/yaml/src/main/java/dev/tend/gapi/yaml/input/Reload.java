package dev.tend.gapi.yaml.input;

import dev.tend.api.Failure;
import dev.tend.api.Signal;
import dev.tend.api.gapi.GapiContext;
import java.util.HashSet;
import java.util.Set;

/** Has the graph read again when something that it draws on may have changed. */
final class Reload implements Signal {
  private final GapiContext context;
  private final String watched;
  private final Set<String> warnings = new HashSet<>();

  Reload(GapiContext context, String watched) {
    this.context = context;
    this.watched = watched;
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
    context.fail(watched + " can no longer be watched: " + failure.message());
  }
}
