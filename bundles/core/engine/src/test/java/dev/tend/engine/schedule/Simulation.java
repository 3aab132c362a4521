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
import dev.tend.engine.world.Claim;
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
final class Simulation implements Commands {
  private static final int MOST_STEPS_TO_SETTLE = 20_000;

  private final Random random;
  private final Scheduler.Policy policy;
  private final Scenario scenario;
  private final Referee referee;
  private final List<Runnable> pending = new ArrayList<>();
  private final Set<ResourceId> drifted = new HashSet<>();
  private final Map<ResourceId, Watch> watches = new HashMap<>();
  private final Set<Watch> endedWatches = new HashSet<>();
  private final Set<Job> cancelled = new HashSet<>();
  private final Map<ResourceId, Job> lastJobs = new HashMap<>();
  private final Set<Job> live = new HashSet<>();
  private final Set<ResourceId> failed = new HashSet<>();
  private Scheduler scheduler;
  private CompiledGraph graph;
  private long now;
  private boolean faulty = true;
  int actions;

  Simulation(long seed, boolean noop) {
    random = new Random(seed);
    policy = new Scheduler.Policy(true, noop, random.nextInt(4) == 0 ? 2 : 0, false);
    scenario = new Scenario(random);
    referee = new Referee(policy);
    scheduler = new Scheduler(policy, this, () -> now);
    switchGraph();
  }

  void disturb(int steps) {
    for (int i = 0; i < steps; i++) {
      int roll = random.nextInt(100);
      if (roll < 10 && !graph.steps().isEmpty()) {
        drift(graph.steps().get(random.nextInt(graph.steps().size())).id());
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
    for (Status.Entry entry : scheduler.census()) {
      assertThat(entry.state())
          .isIn(Status.State.OK, Status.State.DRIFTED, Status.State.FAILED, Status.State.BLOCKED);
    }
    // A watch that broke behind a failure is found out only when its resource's turn comes.
    for (int round = 0; round < graph.steps().size() * 2 && !failed.isEmpty(); round++) {
      // Loading the same graph tries again those that gave up, and no others.
      scheduler.switchTo(graph, new Scheduler.Recalled(Set.of(), Map.of()));
      runUntilIdle();
    }
    referee.requireSettled();
    assertThat(referee.requested).as("locks still held").isEmpty();
    assertThat(scheduler.census())
        .allMatch(entry -> entry.state() == Status.State.OK || entry.outcome().noop());
    for (Step step : referee.steps()) {
      assertThat(watches).containsKey(step.id());
      assertThat(referee.isNoop(step) || !drifted.contains(step.id()))
          .as("%s is repaired", step.id())
          .isTrue();
    }
    assertThat(watches).hasSameSizeAs(graph.steps());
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
    drifted.addAll(referee.switching(graph));
    scheduler.switchTo(graph, new Scheduler.Recalled(Set.of(), Map.of()));
  }

  private void crash() {
    pending.clear();
    watches.clear();
    live.clear();
    referee.crashed();
    referee.requested.clear();
    referee.granted.clear();
    scheduler = new Scheduler(policy, this, () -> now);
    scheduler.switchTo(graph, new Scheduler.Recalled(Set.copyOf(referee.recorded), Map.of()));
  }

  private void drift(ResourceId id) {
    drifted.add(id);
    report(id);
  }

  private void report(ResourceId id) {
    Watch watch = watches.get(id);
    if (watch != null) {
      pending.add(() -> {
        if (!endedWatches.contains(watch) && !live.contains(lastJobs.get(id))) {
          referee.woken(id);
        }
        scheduler.woken(watch, Cause.EVENT);
      });
    }
  }

  private void breakAWatch() {
    if (!graph.steps().isEmpty()) {
      Watch watch = watches.remove(graph.steps().get(random.nextInt(graph.steps().size())).id());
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
    referee.started(job);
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
      return () -> scheduler.unwatchable(job, new Failure("no watch"));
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
      referee.succeeding(job);
      scheduler.checked(job, Finding.inOrder(), Map.of());
    };
  }

  @Override
  public void act(List<Job> jobs) {
    for (Job job : jobs) {
      actions++;
      assertThat(referee.granted).containsAll(LockUses.namedBy(job.step()));
      List<ResourceId> notified = referee.acting(job, jobs.size());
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
    referee.changed(notified);
    if (fails(job)) {
      return () -> scheduler.failed(job, new Failure("the action failed half way"));
    }
    if (graph.steps().stream()
        .anyMatch(step -> step.id().equals(job.step().id()) && step.meansTheSameAs(job.step()))) {
      drifted.remove(job.step().id());
    }
    report(job.step().id());
    return () -> {
      referee.succeeding(job);
      scheduler.acted(job, Map.of());
    };
  }

  @Override
  public void cancel(Job job) {
    cancelled.add(job);
  }

  @Override
  public void ended(Job job) {
    referee.ended(job);
    live.remove(job);
  }

  @Override
  public void unwatch(Watch watch) {
    endedWatches.add(watch);
    watches.values().remove(watch);
  }

  @Override
  public void lock(Lock lock) {
    referee.requested.add(lock);
    pending.add(() -> {
      if (referee.requested.contains(lock)) {
        referee.granted.add(lock.name());
      }
      scheduler.lockChanged(lock, Claim.State.HELD);
    });
  }

  @Override
  public void withdraw(Lock lock) {
    unlock(lock);
  }

  @Override
  public void unlock(Lock lock) {
    referee.requested.remove(lock);
    referee.granted.remove(lock.name());
  }

  @Override
  public void owe(ResourceId id) {
    referee.recorded.add(id);
  }

  @Override
  public void settle(ResourceId id) {
    referee.recorded.remove(id);
    referee.requireDebtsRecorded();
  }

  @Override
  public void finished(Outcome outcome) {
    if (outcome.result() == Outcome.Result.FAILED) {
      failed.add(outcome.id());
      referee.woken(outcome.id());
    } else {
      failed.remove(outcome.id());
      referee.succeeded(lastJobs.get(outcome.id()));
    }
  }

  @Override
  public void retrying(Outcome failure, Duration delay) {
    referee.woken(failure.id());
  }

  @Override
  public void flapping(ResourceId id) {}

  @Override
  public void waiting(ResourceId id, String reason) {}
}
