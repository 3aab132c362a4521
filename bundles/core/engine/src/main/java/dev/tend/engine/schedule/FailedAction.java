package dev.tend.engine.schedule;

import dev.tend.api.kind.Change;
import dev.tend.api.kind.Diff;
import dev.tend.engine.Outcome;
import java.util.List;

/**
 * An action that failed while its resource's watch reported events. The action itself may have
 * caused them, so the resource is checked again, but the same change is not tried again.
 */
record FailedAction(String fingerprint, List<Diff> diffs, Outcome failure) {
  boolean wouldBeRepeatedBy(Change change) {
    return fingerprint.equals(change.fingerprint()) && diffs.equals(change.diffs());
  }
}
