package dev.tend.engine.schedule;

import dev.tend.api.graph.ResourceId;
import dev.tend.api.graph.Value;
import dev.tend.engine.Outcome;
import dev.tend.engine.compile.Step;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * All that the scheduler knows of one resource. It lives on through graph switches. Any class of
 * this package may read it, but each field here and in its parts is written by one class only.
 */
final class ResourceNode {
  final DependencyGraph.Position position = new DependencyGraph.Position();
  final PendingWork work = new PendingWork();
  final CheckThrottle throttle = new CheckThrottle();
  final WatchTracker.State watch = new WatchTracker.State();
  final OutcomeHandler.Results results = new OutcomeHandler.Results();

  /** Written by {@link DependencyGraph}. */
  Step step;

  /** Written by {@link PreferredOrder}. */
  PreferredOrder.@Nullable Rank rank;

  /** Written by {@link SchedulerState}. No check starts while it is set. */
  TimerQueue.@Nullable Timer delay;

  /** Written by {@link JobSemaphores}. */
  boolean awaitsSemaphore;

  // Written by JobLifecycle.
  @Nullable Job job;

  /** An abandoned job that has not answered. While its code serves, no other job starts. */
  @Nullable Job stuck;

  /** The outputs that it referred to at its last check. */
  Map<Value.Reference, Value> inputs = Map.of();

  /** In a plan: whether a resource before it would change. */
  boolean followsChange;

  ResourceNode(Step step) {
    this.step = step;
  }

  ResourceId id() {
    return step.id();
  }

  Outcome outcomeWithoutChange(Outcome.Result result, String reason, String detail) {
    return new Outcome(
        id(), result, Optional.empty(), List.of(), false, false, false, reason, detail);
  }

  boolean inOrder() {
    return work.dirty == null && job == null && work.failure == null;
  }

  /** Whether it has work to do and everything before it is in order. */
  boolean hasTurn() {
    return work.dirty != null
        && job == null
        && work.failure == null
        && position.blockers == 0
        && !position.removed
        && !work.awaitsLock
        && !waitsForPreferredOrder()
        && !step.lacksKind()
        && !(step instanceof Step.Awaited);
  }

  /** Whether its first turn waits for resources that the graph would have go first. */
  boolean waitsForPreferredOrder() {
    return work.firstTurnIsDue && rank != null && rank.waits();
  }

  boolean followsUnappliedInPreferredOrder() {
    return rank != null && rank.followsUnapplied();
  }

  boolean isStuck() {
    return stuck != null && Objects.equals(stuck.step().kind(), step.kind());
  }
}
