package dev.tend.engine.schedule;

import dev.tend.api.Failure;
import dev.tend.api.graph.ResourceId;
import dev.tend.api.graph.Value;
import dev.tend.api.kind.Cause;
import dev.tend.engine.Outcome;
import dev.tend.engine.Outcome.Result;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** What each way of ending a job means for its resource and for those after it. */
final class OutcomeHandler {
  private final SchedulerState state;

  private final Scheduler.Policy policy;

  OutcomeHandler(SchedulerState state, Scheduler.Policy policy) {
    this.policy = policy;
    this.state = state;
  }

  /** The note says why it was spared, if it was. */
  void inOrder(Job job, String note, Map<String, Value> published) {
    ResourceNode node = job.node;
    if (node.expectsEcho && node.bucket != null) {
      // Looking at the echo of its own change should not use up the resource's burst.
      node.bucket.giveBack();
    }
    if (!published.isEmpty()) {
      Map<String, Value> outputs = new HashMap<>(node.outputs);
      outputs.putAll(published);
      node.outputs = outputs;
    }
    succeed(job, job.outcome(Result.UNCHANGED, note, ""), false);
  }

  /** Noop keeps the change from being made. That counts as success, so dependants go on. */
  void held(Job job) {
    succeed(job, job.outcome(Result.CHANGED, "", ""), true);
  }

  void unknown(Job job, String reason) {
    if (state.topology.followsHeldChange(job.node)) {
      succeed(job, job.outcome(Result.UNKNOWN, reason, ""), true);
    } else {
      failed(job, new Failure(reason));
    }
  }

  /**
   * The check has found that something outside Tend must finish first. A single pass does not give
   * up while an action runs, since that may be what it waits for, as with a package transaction.
   */
  void waiting(Job job, String reason, BooleanSupplier isAnyActing) {
    if (job.noop && !policy.watches()) {
      succeed(job, job.outcome(Result.UNKNOWN, reason, ""), true);
      return;
    }
    ResourceNode node = job.node;
    long now = state.now();
    ExternalWait wait = node.waiting == null ? new ExternalWait("", now, false) : node.waiting;
    long timeout = TimeUnit.MILLISECONDS.toNanos(node.step.meta().timeout());
    long longest = timeout > 0 ? timeout : ExternalWait.LONGEST_IN_ONE_PASS;
    if (!policy.watches() && now - wait.since() >= longest && !isAnyActing.getAsBoolean()) {
      long seconds = TimeUnit.NANOSECONDS.toSeconds(now - wait.since());
      failed(job, new Failure("gave up waiting after " + seconds + " s: " + reason));
      return;
    }
    String shown = job.secrets().mask(reason);
    boolean logs = wait.isWorthLogging(now);
    if (logs && !wait.logged()) {
      state.commands.waiting(node.shown(), shown);
    }
    node.waiting = new ExternalWait(shown, wait.since(), logs);
    node.soil(job.dirty);
    if (node.bucket != null) {
      node.bucket.giveBack();
    }
    state.pause(node, wait.nextCheck(now));
  }

  /** The resource or its kind changed while the action ran, so it will be checked again. */
  void changedTooLate(Job job, Map<String, Value> published) {
    state.commands.finished(noteChange(job, published));
  }

  /** The action made a part of its change, and the next check finds what is left. */
  void changedInPart(Job job) {
    job.node.last = noteChange(job, job.node.outputs);
    state.commands.finished(job.node.last);
  }

  private Outcome noteChange(Job job, Map<String, Value> published) {
    ResourceNode node = job.node;
    node.outputs = published;
    node.lastChange = job.outcome(Result.CHANGED, "", "");
    node.lastChangeAt = state.now();
    return node.lastChange;
  }

  void changed(Job job, Map<String, Value> published) {
    ResourceNode node = job.node;
    succeed(job, noteChange(job, published), false);
    node.expectsEcho = true;
    state.noteActivity();
    if (job.cause() == Cause.EVENT && !job.change().isAlways()) {
      countRepair(node);
    }
    // The change may be just what a dependant was lacking.
    for (ResourceNode later : node.after) {
      if (later.failure != null || later.held) {
        state.wake(later, Cause.RECHECK);
      }
    }
  }

  private void succeed(Job job, Outcome outcome, boolean held) {
    ResourceNode node = job.node;
    node.firstTurnIsDue = false;
    node.checkFailures = 0;
    node.waiting = null;
    node.failedAction = null;
    node.expectsEcho = false;
    if (node.last == null
        || node.held
        || !outcome.reason().isEmpty()
        || outcome.result() != Result.UNCHANGED) {
      node.last = outcome;
    }
    node.held = held;
    if (policy.plans()) {
      foresee(job, held);
    }
    if (job.paused && held) {
      node.withheld = ResourceNode.stronger(node.withheld, job.dirty);
    }
    if (!node.step.isInternal()) {
      state.commands.finished(outcome);
    }
    for (ResourceNode reader : node.readers) {
      if (!state.topology.inputsOf(reader).equals(reader.inputs)) {
        state.wake(reader, Cause.START);
      }
    }
  }

  private void foresee(Job job, boolean changes) {
    ResourceNode node = job.node;
    node.fingerprint = job.change == null ? "" : job.change.fingerprint();
    node.wouldChange =
        changes && !node.step.meta().noop() && !state.pausedResources.contains(node.shown());
    boolean notifies = node.wouldChange && (job.change == null || job.change.notifies());
    for (ResourceId target : notifies ? node.notifies : List.<ResourceId>of()) {
      state.refreshes.markOwed(target);
      state.wake(state.topology.get(target), Cause.RECHECK);
    }
  }

  private void countRepair(ResourceNode node) {
    if (node.flapping == null) {
      node.flapping = new FlapDetector();
    }
    if (node.flapping.repaired(state.now())) {
      state.commands.flapping(node.shown());
    }
    node.notBefore = Math.max(node.notBefore, state.now() + node.flapping.backoff());
  }

  void failed(Job job, Failure failure) {
    ResourceNode node = job.node;
    node.soil(job.dirty);
    node.expectsEcho = false;
    node.waiting = null;
    node.failedAction = null;
    Outcome outcome = job.outcome(Result.FAILED, failure.message(), failure.detail());
    node.checkFailures = retryOrGiveUp(node, outcome, node.checkFailures);
    // An event that the action caused may arrive after its end, and then looks like any other.
    if (node.failure != null && job.phase == Job.Phase.ACTING && job.followsEvent) {
      countRepair(node);
    }
  }

  /** The check has found the very change that has just failed. */
  void stillFailed(Job job, Outcome failure) {
    job.node.soil(job.dirty);
    job.node.failure = failure;
  }

  void stillStuck(ResourceNode node) {
    node.failure = node.outcomeWithoutChange(Result.FAILED, Job.HANGS);
  }

  /** The node must have no job. */
  void watchFailed(ResourceNode node, Failure failure) {
    state.unwatch(node);
    node.soil(Cause.RECHECK);
    state.noteActivity();
    if (node.failure == null) {
      Outcome outcome =
          new Outcome(
              node.shown(),
              Result.FAILED,
              Optional.empty(),
              List.of(),
              false,
              false,
              false,
              "its watch failed: " + failure.message(),
              failure.detail());
      node.watchFailures = retryOrGiveUp(node, outcome, node.watchFailures);
    }
  }

  /** Returns the new count of failures in a row. */
  private int retryOrGiveUp(ResourceNode node, Outcome outcome, int failures) {
    int retries = node.step.meta().retry();
    if (state.stopping || node.isStuck() || (retries >= 0 && failures >= retries)) {
      node.firstTurnIsDue = false;
      node.failure = outcome;
      state.commands.finished(outcome);
      return 0;
    }
    long delay = node.step.meta().delay();
    node.notBefore = TimerQueue.plus(state.now(), TimeUnit.MILLISECONDS.toNanos(delay));
    state.commands.retrying(outcome, Duration.ofMillis(delay));
    return retries < 0 ? 0 : failures + 1;
  }
}
