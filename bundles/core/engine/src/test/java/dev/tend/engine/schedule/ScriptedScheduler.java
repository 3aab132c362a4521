package dev.tend.engine.schedule;

import dev.tend.api.Failure;
import dev.tend.api.graph.ResourceId;
import dev.tend.api.graph.Value;
import dev.tend.api.kind.Cause;
import dev.tend.api.kind.Change;
import dev.tend.api.kind.Diff;
import dev.tend.api.kind.Finding;
import dev.tend.engine.Outcome;
import dev.tend.engine.Status;
import dev.tend.engine.TestGraph;
import dev.tend.engine.world.LockClaim;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** A scheduler that a test answers by hand, with a clock that the test moves. */
final class ScriptedScheduler implements SchedulerCommands {
  static final Change CHANGE = Finding.change(Diff.of("text", "old", "new"), () -> {});

  final Scheduler scheduler;
  final List<String> waits = new ArrayList<>();
  final Map<String, Job> jobs = new LinkedHashMap<>();
  final Map<String, WatchHandle> watches = new HashMap<>();
  final List<List<String>> actions = new ArrayList<>();
  final List<String> cancelled = new ArrayList<>();
  final List<String> flapping = new ArrayList<>();
  final Set<String> ledger = new HashSet<>();
  final Map<String, ClusterLock> locks = new TreeMap<>();
  final List<String> freed = new ArrayList<>();
  private long now;

  ScriptedScheduler() {
    this(new Scheduler.Policy(true, false, 0, false));
  }

  ScriptedScheduler(Scheduler.Policy policy) {
    scheduler = new Scheduler(policy, this, () -> this.now);
  }

  void load(TestGraph testGraph) {
    scheduler.switchTo(testGraph.compile(), new Scheduler.StoredState(Set.of(), Map.of()));
    scheduler.advance();
  }

  Set<String> running() {
    return jobs.keySet();
  }

  Status.State state(String name) {
    return entry(name).state();
  }

  Status.Entry entry(String name) {
    return scheduler.statusSince(Long.MIN_VALUE).stream()
        .filter(entry -> entry.outcome().id().name().equals(name))
        .findFirst()
        .orElseThrow();
  }

  void finds(String name, Finding finding) {
    scheduler.checked(jobs.get(name), finding, Map.of());
    scheduler.advance();
  }

  void inOrder(String... names) {
    for (String name : names) {
      finds(name, Finding.inOrder());
    }
  }

  void acted(String name, Map<String, Value> outputs) {
    scheduler.acted(jobs.get(name), outputs);
    scheduler.advance();
  }

  void changes(String name) {
    finds(name, CHANGE);
    acted(name, Map.of());
  }

  void fails(String name) {
    scheduler.failed(jobs.get(name), new Failure("broken"));
    scheduler.advance();
  }

  void event(String name) {
    scheduler.watchFired(watches.get(name), Cause.EVENT);
    scheduler.advance();
  }

  void lockIs(String name, LockClaim.State state) {
    scheduler.lockChanged(locks.get(name), state);
    scheduler.advance();
  }

  @Override
  public void lock(ClusterLock lock) {
    locks.put(lock.name(), lock);
  }

  @Override
  public void unlock(ClusterLock lock) {
    locks.remove(lock.name());
    freed.add(lock.name());
  }

  @Override
  public void withdraw(ClusterLock lock) {
    locks.remove(lock.name());
  }

  void pass(long millis) {
    now += Duration.ofMillis(millis).toNanos();
    scheduler.advance();
  }

  @Override
  public void check(Job job) {
    jobs.put(job.step().id().name(), job);
    if (job.watch() != null) {
      watches.put(job.step().id().name(), job.watch());
    }
  }

  @Override
  public void act(List<Job> batch) {
    actions.add(batch.stream().map(job -> job.step().id().name()).toList());
  }

  @Override
  public void cancel(Job job) {
    cancelled.add(job.step().id().name());
  }

  @Override
  public void ended(Job job) {
    jobs.remove(job.step().id().name());
  }

  @Override
  public void closeWatch(WatchHandle watch) {
    watches.values().remove(watch);
  }

  @Override
  public void recordRefresh(ResourceId id) {
    ledger.add(id.name());
  }

  @Override
  public void clearRefresh(ResourceId id) {
    ledger.remove(id.name());
  }

  @Override
  public void finished(Outcome outcome) {}

  @Override
  public void retrying(Outcome failure, Duration delay) {}

  @Override
  public void flapping(ResourceId id) {
    flapping.add(id.name());
  }

  @Override
  public void waiting(ResourceId id, String reason) {
    waits.add(reason);
  }
}
