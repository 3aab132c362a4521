package dev.tend.engine.schedule;

import dev.tend.api.Failure;
import dev.tend.api.graph.ResourceId;
import dev.tend.api.graph.Value;
import dev.tend.api.kind.Cause;
import dev.tend.engine.Outcome;
import dev.tend.engine.compile.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** All that the scheduler knows of one resource. It lives on through graph switches. */
final class ResourceNode {
  Step step;

  /** It has left the graph, and is remembered only until its job ends. */
  boolean removed;

  // Its place in the graph, kept by Topology.
  final List<ResourceNode> before = new ArrayList<>();
  final List<ResourceNode> after = new ArrayList<>();
  final List<ResourceId> notifies = new ArrayList<>();
  final List<ResourceNode> readers = new ArrayList<>();
  int blockers;
  boolean settled;
  PreferredOrder.@Nullable Rank rank;

  // What it has to do.
  @Nullable Cause dirty = Cause.START;

  /** It has had no outcome under its present fields. */
  boolean firstTurnIsDue = true;

  /** Only a poll made it dirty, which does not disturb the converger. */
  boolean quiet;

  /** When its watch first reported what no job has looked at yet; negative if it has not. */
  long eventAt = -1;

  /** What its watch reported while its job was running. */
  @Nullable Cause deferred;

  /** All that is deferred came from its watch while its action ran. */
  boolean deferredMayBeEcho;

  /** Set while it is dirty only because of events that came during this action. */
  @Nullable FailedAction failedAction;

  /** Set from a check that reports a wait until the next verdict. */
  @Nullable ExternalWait waiting;

  @Nullable Job job;
  boolean queued;
  boolean parked;
  boolean awaitsLock;

  // How it went.
  /** Set once its attempts have run out, until something wakes it. */
  @Nullable Outcome failure;

  @Nullable Outcome last;
  int checkFailures;
  int watchFailures;

  /** How many actions in a row have asked for a new check. The next job takes the count over. */
  int outdatedChecks;

  /** Noop holds back its change, or one that it needs. */
  boolean held;

  // Kept only for a plan.
  boolean wouldChange;
  boolean followsChange;
  String fingerprint = "";

  /** Its last job made a change, so the next event is likely the echo of that. */
  boolean expectsEcho;

  /** The cause of the work that a pause holds back. */
  @Nullable Cause withheld;

  /** An abandoned job that has not answered. While its code serves, no other job starts. */
  @Nullable Job stuck;

  @Nullable Outcome lastChange;
  long lastChangeAt;
  Map<Value.Reference, Value> inputs = Map.of();
  Map<String, Value> outputs = Map.of();

  // What wakes it, and what slows it.
  @Nullable WatchHandle watch;
  @Nullable Failure watchFailure;
  long period;
  TimerQueue.@Nullable Timer tick;
  TimerQueue.@Nullable Timer pause;
  long notBefore = Long.MIN_VALUE;
  @Nullable TokenBucket bucket;
  @Nullable FlapDetector flapping;

  ResourceNode(Step step) {
    this.step = step;
  }

  ResourceId id() {
    return step.id();
  }

  /** Its name for people. */
  ResourceId shown() {
    return step.declared().id();
  }

  Outcome outcomeWithoutChange(Outcome.Result result, String reason) {
    return new Outcome(
        shown(), result, Optional.empty(), List.of(), false, false, false, reason, "");
  }

  boolean inOrder() {
    return dirty == null && job == null && failure == null;
  }

  /** Whether it has work to do and everything before it is in order. */
  boolean hasTurn() {
    return dirty != null
        && job == null
        && failure == null
        && blockers == 0
        && !removed
        && !awaitsLock
        && !givesPrecedence()
        && !step.lacksKind()
        && !(step instanceof Step.Awaited);
  }

  /** Whether its first turn waits for resources that the graph would have go first. */
  boolean givesPrecedence() {
    return firstTurnIsDue && rank != null && rank.waits();
  }

  boolean followsHeldPreference() {
    return rank != null && rank.followsHeld();
  }

  boolean isStuck() {
    return stuck != null && Objects.equals(stuck.step().kind(), step.kind());
  }

  void soil(Cause cause) {
    dirty = stronger(dirty, cause);
    awaitsLock = false;
  }

  /**
   * Forgets all that was learnt under the fields or the code that it had. Its outputs stay, and so
   * do the work that it had to do and what it has used of its rate limit.
   */
  void startOver(Cause cause) {
    soil(cause);
    soil(deferred == null ? cause : deferred);
    firstTurnIsDue = true;
    quiet = false;
    deferred = null;
    failure = null;
    checkFailures = 0;
    watchFailures = 0;
    held = false;
    expectsEcho = false;

    notBefore = Long.MIN_VALUE;
    flapping = null;
    failedAction = null;
    waiting = null;
  }

  static Cause stronger(@Nullable Cause one, Cause other) {
    return one != null && one.compareTo(other) > 0 ? one : other;
  }
}
