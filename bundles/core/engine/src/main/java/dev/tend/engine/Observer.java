package dev.tend.engine;

import dev.tend.api.graph.Problem;
import java.time.Duration;
import java.util.List;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * Hears what the engine does. Secrets are already masked. Only {@link #log} is called from more
 * than one thread. The engine waits for each call, so be quick.
 */
@ConsumerType
public interface Observer {
  /** How much a log line matters. */
  enum Level {
    DEBUG,
    INFO,
    WARN
  }

  /** A line from a kind, a GAPI or the engine. The origin is empty for the engine's own. */
  default void log(Level level, String origin, String message) {}

  /** A graph is now in force. */
  default void switched(Outline graph) {}

  /** A later graph failed to load, and the last good one stays in force. */
  default void rejected(List<Problem> problems) {}

  /** A resource has been checked, and changed if need be. */
  default void finished(Outcome outcome) {}

  /** An attempt has ended, in whichever way. */
  default void measured(Effort effort) {}

  /** An attempt failed and another will follow. */
  default void retrying(Outcome failure, Duration delay) {}

  /** The first pass over the graph in force has got this far. */
  default void progress(int done, int running, int total) {}

  /**
   * The graph in force has converged for the first time. The status has the changes of that pass
   * alone.
   */
  default void converged(Status status) {}
}
