package dev.tend.engine.schedule;

import dev.tend.api.kind.Change;
import dev.tend.api.kind.Diff;
import dev.tend.engine.Outcome;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An action that failed while its resource's watch reported events. The action itself may have
 * caused them, and must not keep waking its resource.
 *
 * @param tries how often in a row this change has failed so
 */
record FailedAction(String fingerprint, List<Diff> diffs, Outcome failure, int tries) {
  /** An event may also be the cure, such as a missing folder being made, so a repair retries. */
  static final int MOST_TRIES_OF_A_REPAIR = 4;

  /** The earlier is the failed action that this one followed, if there was one. */
  static FailedAction of(Change change, Outcome failure, @Nullable FailedAction earlier) {
    int tries = earlier != null && earlier.isOf(change) ? earlier.tries + 1 : 1;
    return new FailedAction(change.fingerprint(), change.diffs(), failure, tries);
  }

  boolean forbids(Change change) {
    return isOf(change) && (change.isAlways() || tries >= MOST_TRIES_OF_A_REPAIR);
  }

  private boolean isOf(Change change) {
    return fingerprint.equals(change.fingerprint()) && diffs.equals(change.diffs());
  }
}
