package dev.tend.engine;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/**
 * How a graph is applied.
 *
 * @param prefix the folder for this Tend's state and lock
 * @param noop whether to force noop on every resource
 * @param semaphore if above 0, how many resources may be at work at once
 * @param convergedTimeout end after being converged and quiet for this long
 * @param maxRuntime end after this long, whatever the state
 */
public record Settings(
    Path prefix,
    Mode mode,
    boolean noop,
    int semaphore,
    Optional<Duration> convergedTimeout,
    Optional<Duration> maxRuntime) {
  /** What is watched. */
  public enum Mode {
    /** Nothing: one pass, in which a missing kind is an error. */
    ONCE,
    /** Resources are repaired, but the first graph stays. */
    REPAIR,
    /** Resources are repaired, and edits to the graph are followed. */
    FOLLOW
  }
}
