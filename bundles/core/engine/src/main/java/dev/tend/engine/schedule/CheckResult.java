package dev.tend.engine.schedule;

import dev.tend.api.graph.Value;
import dev.tend.engine.Outcome;
import dev.tend.engine.compile.Step;
import java.util.Map;

/**
 * What a pass that only looks has found out about one step.
 *
 * @param fingerprint of the state that its change starts from; empty if it has no change
 * @param withheld whether its own noop or a pause would keep its change from being made
 */
public record CheckResult(
    Step step, Outcome outcome, String fingerprint, boolean withheld, Map<String, Value> outputs) {
  /** Whether applying the graph could do anything to it, or to its record. */
  public boolean needsWork() {
    return step instanceof Step.Undo || outcome.result() != Outcome.Result.UNCHANGED;
  }
}
