package dev.tend.engine;

import dev.tend.api.graph.InvalidGraphException;
import org.osgi.annotation.versioning.ProviderType;

/** One application of a graph, from its first load to the release of the prefix. */
@ProviderType
public interface Run {
  /**
   * Does the work on the calling thread until the settings or {@link #stop} end it, then ends all
   * watches and releases the prefix. Call it once. An interrupt is taken as {@link #cancel}.
   *
   * @throws InvalidGraphException if the first graph fails to load; nothing was changed
   */
  Status execute() throws InvalidGraphException;

  /** The way to ask and steer this run from other threads. Calls wait until it executes. */
  Control control();

  /** Lets running actions finish and starts no more. For any thread. */
  void stop();

  /** Stops, and interrupts the running actions. For any thread. */
  void cancel();

  /** Cancels, and makes {@link #execute} return without waiting for them. For any thread. */
  void abandon();
}
