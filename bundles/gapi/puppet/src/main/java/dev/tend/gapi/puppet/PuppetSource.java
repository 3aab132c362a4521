package dev.tend.gapi.puppet;

import dev.tend.api.Failure;
import dev.tend.api.gapi.GapiContext;
import dev.tend.api.gapi.GraphSource;
import dev.tend.api.graph.Graph;
import dev.tend.api.graph.InvalidGraphException;
import java.io.IOException;
import java.time.Duration;

/** An open manifest. Each request compiles it afresh. */
final class PuppetSource implements GraphSource {
  /** A checkout or an editor touches several files, and a compile costs seconds. */
  private static final Duration SETTLING = Duration.ofMillis(150);

  private static final int MOST_ATTEMPTS = 3;

  private final Arguments arguments;
  private final GapiContext context;
  private final Triggers triggers;
  private final Exports exports;
  private final Remarks remarks;
  private boolean first = true;

  PuppetSource(Arguments arguments, GapiContext context) {
    this.arguments = arguments;
    this.context = context;
    triggers = new Triggers(context);
    exports = new Exports(context);
    remarks = new Remarks(context.log());
  }

  @Override
  public Graph graph() throws InvalidGraphException, InterruptedException {
    if (!first) {
      Thread.sleep(SETTLING);
    }
    first = false;
    for (int attempt = 1; ; attempt++) {
      try {
        return compile();
      } catch (Triggers.ChangedInput changed) {
        if (attempt == MOST_ATTEMPTS) {
          throw new InvalidGraphException(
              arguments.origin().place(), String.valueOf(changed.getMessage()));
        }
      }
    }
  }

  private Graph compile()
      throws Triggers.ChangedInput, InvalidGraphException, InterruptedException {
    try (Load load = new Load(arguments, context.machine(), triggers, exports, remarks)) {
      Graph graph = load.graph();
      triggers.dropUnused();
      return graph;
    } catch (Triggers.ChangedInput changed) {
      throw changed;
    } catch (IOException e) {
      String message = e instanceof Failure failure ? failure.message() : e.toString();
      throw new InvalidGraphException(arguments.origin().place(), message);
    } finally {
      remarks.endLoad();
      triggers.endLoad();
    }
  }

  @Override
  public void close() {
    triggers.close();
    exports.close();
  }
}
