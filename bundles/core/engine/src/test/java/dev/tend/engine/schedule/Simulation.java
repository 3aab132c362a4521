package dev.tend.engine.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.api.Failure;
import dev.tend.api.graph.ResourceId;
import dev.tend.api.kind.Cause;
import dev.tend.api.kind.Change;
import dev.tend.api.kind.Diff;
import dev.tend.api.kind.Finding;
import dev.tend.engine.Outcome;
import dev.tend.engine.Status;
import dev.tend.engine.compile.CompiledGraph;
import dev.tend.engine.compile.Step;
import dev.tend.engine.world.LockClaim;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;

/**
 * A machine that drifts and fails at random. Looking, acting and answering are separate steps,
 * which run in a random order, so one seed is one interleaving.
 */
final class Simulation implements SchedulerCommands {
  private static final int MOST_STEPS_TO_SETTLE = 20_000;

  private final Random random;
  private final Scheduler.Policy policy;
  private final RandomGraphs scenario;
  private final SchedulerInvariants invariants;
  private final List<Runnable> pending = new ArrayList<>();
  private final Set<ResourceId> drifted = new HashSet<>();
  private final Map<ResourceId, WatchHandle> watches = new HashMap<>();
  private final Set<WatchHandle> endedWatches = new HashSet<>();
  private final Set<Job> cancelled = new HashSet<>();
  private final Map<ResourceId, Job> lastJobs = new HashMap<>();
  private final Set<Job> live = new HashSet<>();
  private final Set<ResourceId> failed = new HashSet<>();
  private Scheduler scheduler;
  private CompiledGraph graph;
  private List<ResourceId> resources;
  private long now;
  private boolean faulty = true;
  int actions;

  Simulation(long seed, boolean noop) {
    random = new Random(seed);
    policy = new Scheduler.Policy(true, noop, random.nextInt(4) == 0 ? 2 : 0, false);
    scenario = new RandomGraphs(random);
    invariants = new SchedulerInvariants(policy);
    scheduler = new Scheduler(policy, this, () -> now);
    switchGraph();
  }

  void disturb(int steps) {
    for (int i = 0; i < steps; i++) {
      int roll = random.nextInt(100);
      if (roll < 10 && !resources.isEmpty()) {
        drift(anyResource());
      } else if (roll < 13) {
        switchGraph();
      } else if (roll < 14 && random.nextBoolean()) {
        crash();
      } else if (roll < 16) {
        breakAWatch();
      } else if (roll < 22) {
        now += Duration.ofMillis(random.nextInt(200)).toNanos();
      } else if (!pending.isEmpty()) {
        pending.remove(random.nextInt(pending.size())).run();
      }
      if (random.nextInt(3) > 0) {
        scheduler.advance();
      }
    }
  }

  /** Ends the faults, and requires that all that has not given up comes right. */
  void settle() {
    faulty = false;
    runUntilIdle();
    for (Status.Entry entry : scheduler.statusSince(Long.MIN_VALUE)) {
      assertThat(entry.state())
          .isIn(Status.State.OK, Status.State.DRIFTED, Status.State.FAILED, Status.State.BLOCKED);
    }
    // A watch that broke behind a failure is found out only when its resource's turn comes.
    for (int round = 0; round < graph.steps().size() * 2 && !failed.isEmpty(); round++) {
      // Loading the same graph tries again those that gave up, and no others.
      scheduler.switchTo(graph, new Scheduler.StoredState(Set.of(), Map.of()));
      runUntilIdle();
    }
    invariants.requireSettled();
    assertThat(invariants.requested).as("locks still held").isEmpty();
    assertThat(scheduler.statusSince(Long.MIN_VALUE))
        .allMatch(entry -> entry.state() == Status.State.OK || entry.outcome().noop());
    for (Step step : invariants.steps()) {
      assertThat(watches).containsKey(step.id());
      assertThat(invariants.isNoop(step) || !drifted.contains(step.id()))
          .as("%s is repaired", step.id())
          .isTrue();
    }
    assertThat(watches).hasSameSizeAs(resources);
    assertThat(scheduler.settledCount()).isEqualTo(resources.size());
  }

  private void runUntilIdle() {
    for (int steps = 0; ; steps++) {
      assertThat(steps).as("steps taken to settle").isLessThan(MOST_STEPS_TO_SETTLE);
      scheduler.advance();
      if (!pending.isEmpty()) {
        pending.remove(random.nextInt(pending.size())).run();
      } else if (scheduler.isIdle()) {
        return;
      } else {
        assertThat(scheduler.nextDue()).as("a time at which to go on").isLessThan(Long.MAX_VALUE);
        now = Math.max(now, scheduler.nextDue());
      }
    }
  }

  private void switchGraph() {
    graph = scenario.next().compile();
    resources = graph.resources();
    drifted.addAll(invariants.switching(graph));
    scheduler.switchTo(graph, new Scheduler.StoredState(Set.of(), Map.of()));
    invariants.switched();
  }

  private ResourceId anyResource() {
    return resources.get(random.nextInt(resources.size()));
  }

  private void crash() {
    pending.clear();
    watches.clear();
    live.clear();
    invariants.crashed();
    invariants.requested.clear();
    invariants.granted.clear();
    scheduler = new Scheduler(policy, this, () -> now);
    scheduler.switchTo(graph, new Scheduler.StoredState(Set.copyOf(invariants.recorded), Map.of()));
  }

  private void drift(ResourceId id) {
    drifted.add(id);
    report(id);
  }

  private void report(ResourceId id) {
    WatchHandle watch = watches.get(id);
    if (watch != null) {
      pending.add(() -> {
        if (!endedWatches.contains(watch) && !live.contains(lastJobs.get(id))) {
          invariants.woken(id);
        }
        scheduler.watchFired(watch, Cause.EVENT);
      });
    }
  }

  private void breakAWatch() {
    if (!resources.isEmpty()) {
      WatchHandle watch = watches.remove(anyResource());
      if (watch != null) {
        pending.add(() -> scheduler.watchFailed(watch, new Failure("the watch ended")));
      }
    }
  }

  private boolean fails(Job job) {
    return (faulty && random.nextInt(8) == 0) || (cancelled.contains(job) && random.nextBoolean());
  }

  @Override
  public void check(Job job) {
    invariants.started(job);
    lastJobs.put(job.step().id(), job);
    live.add(job);
    pending.add(() -> {
      Runnable answer = look(job);
      pending.add(answer);
    });
  }

  private Runnable look(Job job) {
    ResourceId id = job.step().id();
    if (job.watch() != null && fails(job)) {
      return () -> scheduler.watchFailedToOpen(job, new Failure("no watch"));
    }
    if (job.watch() != null && !endedWatches.contains(job.watch())) {
      watches.put(id, job.watch());
    }
    if (fails(job)) {
      return () -> scheduler.failed(job, new Failure("the check failed"));
    }
    if (drifted.contains(id) || (job.cause() == Cause.REFRESH && random.nextBoolean())) {
      Change change = Finding.change(Diff.of("text", "old", "new"), () -> {});
      Finding found = random.nextBoolean() ? change : change.batched("key", id, _ -> Map.of());
      return () -> scheduler.checked(job, found, Map.of());
    }
    return () -> {
      invariants.succeeding(job);
      scheduler.checked(job, Finding.inOrder(), Map.of());
    };
  }

  @Override
  public void act(List<Job> jobs) {
    for (Job job : jobs) {
      actions++;
      assertThat(invariants.granted).containsAll(LockRequirements.namedBy(job.step()));
      List<ResourceId> notified = invariants.acting(job, jobs.size());
      pending.add(() -> {
        Runnable answer = change(job, notified);
        pending.add(answer);
      });
    }
  }

  private Runnable change(Job job, List<ResourceId> notified) {
    if (fails(job)) {
      return () -> scheduler.failed(job, new Failure("the action failed").untouched());
    }
    invariants.changed(notified);
    if (fails(job)) {
      return () -> scheduler.failed(job, new Failure("the action failed half way"));
    }
    if (graph.steps().stream()
        .anyMatch(step -> step.id().equals(job.step().id()) && step.isEquivalentTo(job.step()))) {
      drifted.remove(job.step().id());
    }
    report(job.step().id());
    return () -> {
      invariants.succeeding(job);
      scheduler.acted(job, Map.of());
    };
  }

  @Override
  public void cancel(Job job) {
    cancelled.add(job);
  }

  @Override
  public void ended(Job job) {
    invariants.ended(job);
    live.remove(job);
  }

  @Override
  public void closeWatch(WatchHandle watch) {
    endedWatches.add(watch);
    watches.values().remove(watch);
  }

  @Override
  public void lock(ClusterLock lock) {
    invariants.requested.add(lock);
    pending.add(() -> {
      if (invariants.requested.contains(lock)) {
        invariants.granted.add(lock.name());
      }
      scheduler.lockChanged(lock, LockClaim.State.HELD);
    });
  }

  @Override
  public void withdraw(ClusterLock lock) {
    unlock(lock);
  }

  @Override
  public void unlock(ClusterLock lock) {
    invariants.requested.remove(lock);
    invariants.granted.remove(lock.name());
  }

  @Override
  public void recordRefresh(ResourceId id) {
    invariants.recorded.add(id);
  }

  @Override
  public void clearRefresh(ResourceId id) {
    invariants.recorded.remove(id);
    invariants.requireDebtsRecorded();
  }

  @Override
  public void finished(Outcome outcome) {
    if (outcome.result() == Outcome.Result.FAILED) {
      failed.add(outcome.id());
      invariants.woken(outcome.id());
    } else {
      failed.remove(outcome.id());
      invariants.succeeded(lastJobs.get(outcome.id()));
    }
  }

  @Override
  public void retrying(Outcome failure, Duration delay) {
    invariants.woken(failure.id());
  }

  @Override
  public void flapping(ResourceId id) {}

  @Override
  public void waiting(ResourceId id, String reason) {}
}
