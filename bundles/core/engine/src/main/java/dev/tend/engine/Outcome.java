package dev.tend.engine;

import dev.tend.api.graph.ResourceId;
import dev.tend.api.kind.Change;
import dev.tend.api.kind.Diff;
import java.util.List;
import java.util.Optional;

/**
 * How a resource's turn ended.
 *
 * @param verb the change that the check found, if it got that far
 * @param noop whether noop held the change back
 * @param always whether the change is {@linkplain Change#always due to its cause}, not to drift
 * @param restores whether a removal puts back what was there before, instead of deleting
 * @param reason why it failed, was skipped, is unknown or was spared; otherwise empty
 * @param detail more about a failure, such as a command's output
 */
public record Outcome(
    ResourceId id,
    Result result,
    Optional<Change.Verb> verb,
    List<Diff> diffs,
    boolean noop,
    boolean always,
    boolean restores,
    String reason,
    String detail) {
  /** The sort of ending. */
  public enum Result {
    UNCHANGED,
    CHANGED,
    FAILED,
    /** It never had its turn. */
    SKIPPED,
    /** It cannot be judged until a change that noop holds back is made. */
    UNKNOWN
  }

  /** Whether it has left its graph, but stays as it is for the {@link #reason}. */
  public boolean spared() {
    return result == Result.UNCHANGED && !reason.isEmpty();
  }
}
