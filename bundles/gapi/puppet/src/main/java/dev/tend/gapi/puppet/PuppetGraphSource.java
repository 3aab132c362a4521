package dev.tend.gapi.puppet;

import dev.tend.api.Failure;
import dev.tend.api.gapi.GapiContext;
import dev.tend.api.gapi.GraphSource;
import dev.tend.api.graph.Graph;
import dev.tend.api.graph.InvalidGraphException;
import java.io.IOException;
import java.time.Duration;

/** An open manifest. Each request compiles it afresh. */
final class PuppetGraphSource implements GraphSource {
  /** A checkout or an editor touches several files, and a compile costs seconds. */
  private static final Duration DEBOUNCE = Duration.ofMillis(150);

  private static final int MOST_ATTEMPTS = 3;

  private final PuppetArguments arguments;
  private final GapiContext context;
  private final RecompileTriggers triggers;
  private final ExportedResources exports;
  private final LoadMessages messages;
  private boolean first = true;

  PuppetGraphSource(PuppetArguments arguments, GapiContext context) {
    this.arguments = arguments;
    this.context = context;
    triggers = new RecompileTriggers(context);
    exports = new ExportedResources(context);
    messages = new LoadMessages(context.log());
  }

  @Override
  public Graph graph() throws InvalidGraphException, InterruptedException {
    if (!first) {
      Thread.sleep(DEBOUNCE);
    }
    first = false;
    for (int attempt = 1; ; attempt++) {
      try {
        return load();
      } catch (RecompileTriggers.ChangedInput changed) {
        if (attempt == MOST_ATTEMPTS) {
          throw new InvalidGraphException(
              arguments.origin().place(), String.valueOf(changed.getMessage()));
        }
      }
    }
  }

  private Graph load()
      throws RecompileTriggers.ChangedInput, InvalidGraphException, InterruptedException {
    try (CatalogLoad load =
        new CatalogLoad(arguments, context.machine(), triggers, exports, messages)) {
      Graph graph = load.graph();
      triggers.dropUnused();
      return graph;
    } catch (RecompileTriggers.ChangedInput changed) {
      throw changed;
    } catch (IOException e) {
      String message = e instanceof Failure failure ? failure.message() : e.toString();
      throw new InvalidGraphException(arguments.origin().place(), message);
    } finally {
      messages.endLoad();
      triggers.endLoad();
    }
  }

  @Override
  public void close() {
    triggers.close();
    exports.close();
  }
}
