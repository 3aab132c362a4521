package dev.tend.engine.schedule;

import dev.tend.api.Failure;
import dev.tend.api.graph.ResourceId;
import dev.tend.api.graph.Value;
import dev.tend.api.kind.Batch;
import dev.tend.api.kind.Cause;
import dev.tend.api.kind.Change;
import dev.tend.api.kind.Finding;
import dev.tend.engine.Outcome;
import dev.tend.engine.bind.MetaParameters;
import dev.tend.engine.compile.Step;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Takes each job from its start, through its check and action, to its end. */
final class JobLifecycle {
  private final SchedulerState state;
  private final Scheduler.Policy policy;
  private final OutcomeHandler outcomes;
  private final JobSemaphores semaphores;
  final JobDeadlines deadlines;
  final OnePassRechecks rechecks;
  private final PendingBatches batches = new PendingBatches();
  private final Set<Job> running = new LinkedHashSet<>();

  JobLifecycle(SchedulerState state, Scheduler.Policy policy) {
    this.state = state;
    this.policy = policy;
    outcomes = new OutcomeHandler(state, policy);
    rechecks = new OnePassRechecks(state, policy);
    semaphores = new JobSemaphores(policy.semaphore());
    deadlines = new JobDeadlines(state, this::failed);
  }

  int count() {
    return running.size();
  }

  List<Job> running() {
    return List.copyOf(running);
  }

  long nextDue() {
    return batches.nextDue();
  }

  void dismissWaiting() {
    semaphores.clearQueues();
  }

  /** Starts all that can start. Those that have waited at a gate go first. */
  void dispatch() {
    do {
      startWhatCan();
    } while (state.locks.review());
  }

  private void startWhatCan() {
    for (ResourceNode node = semaphores.nextAdmitted();
        node != null;
        node = semaphores.nextAdmitted()) {
      tryToStart(node);
    }
    DependencyGraph topology = state.topology;
    for (ResourceNode node = topology.nextCandidate();
        node != null;
        node = topology.nextCandidate()) {
      tryToStart(node);
    }
    for (List<Job> batch : batches.takeReady(state.now())) {
      act(batch);
    }
  }

  private boolean isWatched(ResourceNode node) {
    return policy.watches() && !(node.step instanceof Step.Undo);
  }

  private void tryToStart(ResourceNode node) {
    if (state.stopping || !node.hasTurn() || node.parked || node.pause != null) {
      return;
    }
    if (node.isStuck()) {
      outcomes.stillStuck(node);
      state.topology.update(node);
      return;
    }
    node.stuck = null;
    MetaParameters meta = node.step.meta();
    long now = state.now();
    if (!meta.isLimited()) {
      node.bucket = null;
    } else if (node.bucket == null || !node.bucket.hasRate(meta.limit(), meta.burst())) {
      node.bucket = new TokenBucket(meta.limit(), meta.burst(), now);
    }
    long allowed = Math.max(node.notBefore, node.bucket == null ? now : node.bucket.availableAt());
    if (allowed > now) {
      state.pause(node, allowed);
      return;
    }
    List<JobSemaphores.Semaphore> held = semaphores.acquire(node);
    if (held != null) {
      if (node.bucket != null) {
        node.bucket.take(now);
      }
      start(node, held);
    }
  }

  private void start(ResourceNode node, List<JobSemaphores.Semaphore> held) {
    Map<Value.Reference, Value> inputs = state.topology.inputsOf(node);
    if (!inputs.equals(node.inputs)) {
      node.inputs = inputs;
      node.soil(Cause.START);
      state.unwatch(node);
    }
    if (policy.plans()) {
      node.followsChange =
          node.followsHeldPreference()
              || node.before.stream()
                  .anyMatch(earlier -> earlier.wouldChange || earlier.followsChange);
    }
    MetaParameters meta = node.step.meta();
    Job job =
        new Job(
            node,
            state.refreshes.isOwed(node.step),
            policy.noop() || meta.noop(),
            state.pausedResources.contains(node.shown()),
            state.now());
    job.gates = held;
    job.outdatedChecks = node.outdatedChecks;
    node.outdatedChecks = 0;
    job.graphNumber = state.graphNumber;
    if (job.delivers()) {
      state.refreshes.beginDelivery(node.id());
      if (node.period > 0) {
        state.restartTicks(node);
      }
    }
    if (isWatched(node) && meta.poll() == 0 && node.watch == null) {
      node.watch = new WatchHandle(node);
      job.watch = node.watch;
    }
    deadlines.started(job);
    rechecks.started(job);
    state.locks.started(job);
    node.job = job;
    running.add(job);
    batches.countCheck(job, 1);
    state.commands.check(job);
  }

  /**
   * Ends a job early if it has not begun to act, because its resource changed or Tend is stopping.
   */
  void withdraw(Job job) {
    if (job.phase == Job.Phase.BATCHED) {
      drop(job);
    } else if (job.phase == Job.Phase.CHECKING) {
      deadlines.cancel(job);
    }
  }

  void checked(Job job, Finding finding, Map<String, Value> published) {
    job.checkedAt = state.now();
    if (job.stale || (state.stopping && finding instanceof Change && !job.noop)) {
      drop(job);
    } else if (job.timedOut) {
      failed(job, new Failure("timed out"));
    } else if (finding instanceof Change change) {
      job.change = change;
      Failure conflict = rechecks.conflictOf(job).orElse(null);
      if (conflict == null) {
        found(job, change);
      } else {
        failed(job, conflict);
      }
    } else if (finding instanceof Finding.Waiting waiting) {
      release(job, false, false);
      outcomes.waiting(job, waiting.reason(), this::isAnyActing);
      moveOn(job);
    } else if (finding instanceof Finding.Unknown unknown) {
      release(job, false, false);
      if (state.stopping || !rechecks.postpone(job, unknown.reason())) {
        outcomes.unknown(job, unknown.reason());
      }
      moveOn(job);
    } else if (rechecks.confirms(job)) {
      release(job, true, false);
      job.node.waiting = null;
      moveOn(job);
    } else {
      release(job, true, false);
      outcomes.inOrder(
          job, finding instanceof Finding.Spared spared ? spared.reason() : "", published);
      moveOn(job);
    }
  }

  private boolean isAnyActing() {
    return running.stream().anyMatch(job -> job.phase == Job.Phase.ACTING);
  }

  private void found(Job job, Change change) {
    Batch.Member<?> member = change.batchMember().orElse(null);
    FailedAction failed = job.node.failedAction;
    job.followsFailed = failed;
    job.node.failedAction = null;
    job.node.waiting = null;
    if (job.noop) {
      release(job, false, false);
      outcomes.held(job);
      moveOn(job);
    } else if (failed != null && failed.forbids(change)) {
      release(job, false, false);
      outcomes.stillFailed(job, failed.failure());
      moveOn(job);
    } else if (!state.locks.mayAct(job)) {
      release(job, false, false);
      job.node.soil(job.dirty);
      state.locks.await(job.node);
      moveOn(job);
    } else if (member != null && job.step().meta().autogroup()) {
      enter(job, Job.Phase.BATCHED);
      batches.add(job, member.key(), state.now());
    } else {
      act(List.of(job));
    }
  }

  private void act(List<Job> jobs) {
    for (Job job : jobs) {
      enter(job, Job.Phase.ACTING);
      state.locks.acts(job);
      job.promised = job.change().notifies() ? List.copyOf(job.node.notifies) : List.of();
      for (ResourceId target : job.promised) {
        state.refreshes.actionStarting(target);
      }
    }
    state.commands.act(jobs);
  }

  private void enter(Job job, Job.Phase phase) {
    if (job.phase == Job.Phase.CHECKING) {
      batches.countCheck(job, -1);
    }
    job.phase = phase;
  }

  void acted(Job job, Map<String, Value> published) {
    release(job, true, true);
    if (job.stale) {
      outcomes.changedTooLate(job, published);
    } else {
      outcomes.changed(job, published);
    }
    moveOn(job);
  }

  void failed(Job job, Failure failure) {
    boolean acted = job.phase == Job.Phase.ACTING;
    if (!acted && (job.stale || (state.stopping && !job.timedOut))) {
      drop(job);
      return;
    }
    if (acted && failure.asksToCheckAgain() && !job.timedOut && job.mayBeCheckedAgain()) {
      release(job, false, !failure.isUntouched());
      job.node.soil(job.dirty);
      if (failure.isUntouched()) {
        job.node.outdatedChecks = job.outdatedChecks + 1;
      } else {
        outcomes.changedInPart(job);
      }
      moveOn(job);
      return;
    }
    job.failed = true;
    job.checkedAt = job.checkedAt < 0 ? state.now() : job.checkedAt;
    release(job, false, acted && !failure.isUntouched());
    Failure shown = failure;
    if (job.timedOut && !job.abandoned) {
      String limit = job.step().meta().timeout() + " ms (meta.timeout)";
      shown = new Failure("timed out after " + limit, failure.detail());
    }
    if (job.stale) {
      job.node.soil(job.dirty);
      state.commands.finished(job.outcome(Outcome.Result.FAILED, shown.message(), shown.detail()));
    } else {
      outcomes.failed(job, shown);
    }
    moveOn(job);
  }

  /** The job's watch could not be opened, so there was no check. */
  void unwatchable(Job job, Failure failure) {
    if (Objects.equals(job.watch, job.node.watch)) {
      state.unwatch(job.node);
    }
    if (job.stale || job.timedOut || state.stopping) {
      failed(job, failure);
      return;
    }
    release(job, false, false);
    job.node.soil(job.dirty);
    outcomes.watchFailed(job.node, failure);
    moveOn(job);
  }

  /** A watch has ended by itself. What it reported before that is still dealt with first. */
  void watchFailed(ResourceNode node, Failure failure) {
    node.watchFailure = failure;
    applyWatchFailure(node);
  }

  private void applyWatchFailure(ResourceNode node) {
    if (node.watchFailure != null
        && node.job == null
        && (node.dirty == null || node.failure != null)) {
      outcomes.watchFailed(node, node.watchFailure);
      state.topology.update(node);
    }
  }

  private void drop(Job job) {
    job.checkedAt = -1;
    release(job, false, false);
    job.node.soil(job.dirty);
    moveOn(job);
  }

  /** Gives back all that the job held, and squares the refreshes that it carried or caused. */
  private void release(Job job, boolean succeeded, boolean changed) {
    if (job.phase == Job.Phase.BATCHED) {
      batches.remove(job);
    } else if (job.phase == Job.Phase.CHECKING) {
      batches.countCheck(job, -1);
    }
    running.remove(job);
    state.commands.ended(job);
    job.node.job = null;
    deadlines.ended(job);
    state.locks.ended(job);
    semaphores.release(job.gates);
    if (changed) {
      rechecks.changed(job);
    }
    if (job.delivers()) {
      state.refreshes.endDelivery(job.node.id(), succeeded);
    }
    for (ResourceId target : job.promised) {
      state.refreshes.actionEnded(target, changed);
      ResourceNode node = state.topology.find(target);
      if (changed && node != null) {
        state.wake(node, Cause.RECHECK);
      }
    }
    if (!job.quiet) {
      state.noteActivity();
    }
  }

  private void moveOn(Job job) {
    ResourceNode node = job.node;
    state.topology.update(node);
    if (isWatched(node) && node.step.meta().poll() > 0 && !job.stale && !node.removed) {
      state.pollLater(node);
    }
    Cause deferred = node.deferred;
    if (deferred != null) {
      // Dependants get their turn first, or a storm of events on one resource would starve them.
      dispatch();
      node.deferred = null;
      Outcome failure = node.failure;
      boolean mayBeEcho = node.deferredMayBeEcho;
      state.wakeOrDefer(node, deferred);
      if (failure != null && mayBeEcho && job.change != null) {
        node.failedAction = FailedAction.of(job.change, failure, job.followsFailed);
      }
    }
    applyWatchFailure(node);
  }
}
