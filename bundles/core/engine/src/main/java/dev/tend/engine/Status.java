package dev.tend.engine;

import java.util.List;
import java.util.Optional;

/**
 * The state of a run at one moment.
 *
 * @param converged a graph is loaded, and no check, action, retry or load is under way
 * @param error why the last load failed or the GAPI gave up
 * @param resources in an order that respects the edges
 */
public record Status(boolean converged, Optional<String> error, List<Entry> resources) {
  /** Where a resource stands. */
  public enum State {
    OK,
    PENDING,
    RUNNING,
    FAILED,
    /** It comes after a resource that failed or whose kind is missing. */
    BLOCKED,
    MISSING_KIND
  }

  /** One resource. The outcome of one that is in order is its last change, if it has had any. */
  public record Entry(State state, Outcome outcome) {}

  /** Converged, with every resource in order, and the last load worked. */
  public boolean healthy() {
    for (Entry resource : resources) {
      if (resource.state() != State.OK) {
        return false;
      }
    }
    return converged && error.isEmpty();
  }
}
