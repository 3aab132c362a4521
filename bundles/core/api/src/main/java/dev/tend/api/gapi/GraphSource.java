package dev.tend.api.gapi;

import dev.tend.api.graph.Graph;
import dev.tend.api.graph.InvalidGraphException;
import org.osgi.annotation.versioning.ConsumerType;

/** An open {@link Gapi}. */
@ConsumerType
@FunctionalInterface
public interface GraphSource extends AutoCloseable {
  /**
   * The whole graph as it is now. Called after a signal, by one thread at a time, while the
   * previous graph keeps running. The thread is interrupted if Tend stops meanwhile.
   *
   * @throws InvalidGraphException to keep the previous graph in force; go on watching, and signal
   *     when the input changes
   */
  Graph graph() throws InvalidGraphException, InterruptedException;

  /** Stops watching. */
  @Override
  default void close() {}
}
