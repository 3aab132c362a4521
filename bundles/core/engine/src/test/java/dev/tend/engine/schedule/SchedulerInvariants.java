package dev.tend.engine.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.api.graph.Barriers;
import dev.tend.api.graph.ResourceId;
import dev.tend.api.kind.Cause;
import dev.tend.engine.bind.MetaParameters;
import dev.tend.engine.compile.CompiledGraph;
import dev.tend.engine.compile.Step;
import dev.tend.engine.compile.StepEdge;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Holds a scheduler to its promises, from what can be seen outside it. */
final class SchedulerInvariants {
  final Set<ClusterLock> requested = new HashSet<>();
  final Set<String> granted = new HashSet<>();

  /** Stands for the ledger, and so survives a crash. */
  final Set<ResourceId> recorded = new HashSet<>();

  private final Scheduler.Policy policy;
  private final Map<ResourceId, Step> steps = new HashMap<>();
  private final Map<ResourceId, Job> running = new HashMap<>();
  private final Set<ResourceId> inOrder = new HashSet<>();

  /** Changes made, numbered in turn: for each resource, the last that it must still hear of. */
  private final Map<ResourceId, Integer> owed = new HashMap<>();

  private final Map<Job, Integer> changesAtStart = new HashMap<>();
  private final Set<Job> outdated = new HashSet<>();
  private List<StepEdge> links = List.of();

  /** Those of the graph before, while the scheduler switches from it. */
  private List<StepEdge> formerLinks = List.of();

  private int changes;

  SchedulerInvariants(Scheduler.Policy policy) {
    this.policy = policy;
  }

  Collection<Step> steps() {
    return steps.values();
  }

  boolean isNoop(Step step) {
    return policy.noop() || step.meta().noop();
  }

  /** Returns the resources that are new or have changed. */
  List<ResourceId> switching(CompiledGraph graph) {
    Map<ResourceId, Step> before = new HashMap<>(steps);
    List<ResourceId> fresh = new ArrayList<>();
    steps.clear();
    for (Step step : graph.steps()) {
      if (step.isBarrier()) {
        continue;
      }
      steps.put(step.id(), step);
      if (!before.containsKey(step.id())
          || !step.declared().fields().equals(before.get(step.id()).declared().fields())
          || !step.meta().equals(before.get(step.id()).meta())) {
        fresh.add(step.id());
      }
    }
    fresh.forEach(inOrder::remove);
    running.forEach((id, job) -> {
      if (fresh.contains(id) || !steps.containsKey(id)) {
        outdated.add(job);
      }
    });
    formerLinks = links;
    links = graph.stepEdges();
    return fresh;
  }

  void switched() {
    formerLinks = List.of();
    requireDebtsRecorded();
  }

  void crashed() {
    running.clear();
    inOrder.clear();
  }

  void woken(ResourceId id) {
    inOrder.remove(id);
  }

  void started(Job job) {
    ResourceId id = job.step().id();
    assertThat(running.put(id, job)).as("a second job for %s", id).isNull();
    assertThat(job.step()).as("the step in force").isSameAs(steps.get(id));
    requireAllBeforeInOrder(id, new HashSet<>());
    requireRoom(job.step());
    inOrder.remove(id);
    changesAtStart.put(job, changes);
  }

  private void requireAllBeforeInOrder(ResourceId id, Set<ResourceId> seen) {
    for (StepEdge link : links) {
      if (link.to().id().equals(id) && seen.add(link.from().id())) {
        if (!link.from().isBarrier()) {
          assertThat(inOrder).as("in order before %s", id).contains(link.from().id());
        }
        requireAllBeforeInOrder(link.from().id(), seen);
      }
    }
  }

  private void requireRoom(Step step) {
    if (policy.semaphore() > 0) {
      assertThat(running.size()).isLessThanOrEqualTo(policy.semaphore());
    }
    List<Step> atWork = running.values().stream().map(Job::step).toList();
    for (MetaParameters.Semaphore semaphore : step.meta().sema()) {
      assertThat(atWork)
          .filteredOn(other -> other.meta().sema().contains(semaphore))
          .hasSizeLessThanOrEqualTo(semaphore.size());
    }
    if (!step.uids().touched().isEmpty()) {
      assertThat(atWork).filteredOn(other -> !other.uids().touched().isEmpty()).hasSize(1);
    }
  }

  /** Returns the resources that the job's change must refresh. */
  List<ResourceId> acting(Job job, int batchSize) {
    assertThat(isNoop(job.step())).as("noop on %s", job.step().id()).isFalse();
    assertThat(outdated).as("acting on old fields").doesNotContain(job);
    assertThat(batchSize == 1 || job.step().meta().autogroup()).isTrue();
    return notifiedBy(job.step().id(), links);
  }

  private static List<ResourceId> notifiedBy(ResourceId id, List<StepEdge> links) {
    List<ResourceId> targets = new ArrayList<>();
    for (StepEdge link : links) {
      if (link.notifies() && link.from().id().equals(id)) {
        ResourceId to = link.to().id();
        targets.addAll(link.to().isBarrier() ? notifiedBy(to, links) : List.of(to));
      }
    }
    return targets;
  }

  void changed(List<ResourceId> notified) {
    changes++;
    notified.forEach(target -> owed.put(target, changes));
    requireDebtsRecorded();
  }

  /** The job is about to be answered for with success. */
  void succeeding(Job job) {
    if (job.cause() == Cause.REFRESH && !isNoop(job.step())) {
      owed.computeIfPresent(
          job.step().id(), (_, last) -> last > changesAtStart.get(job) ? last : null);
    }
  }

  void ended(Job job) {
    assertThat(running.remove(job.step().id())).isSameAs(job);
  }

  void succeeded(Job job) {
    if (!outdated.contains(job)) {
      inOrder.add(job.step().id());
    }
  }

  void requireDebtsRecorded() {
    Set<ResourceId> covered = new HashSet<>(recorded);
    for (ResourceId id : recorded) {
      if (Barriers.isBarrier(id)) {
        covered.addAll(notifiedBy(id, links));
        covered.addAll(notifiedBy(id, formerLinks));
      }
    }
    assertThat(covered.containsAll(owed.keySet()))
        .as("the ledger %s holds %s", recorded, owed)
        .isTrue();
  }

  void requireSettled() {
    assertThat(running).isEmpty();
    assertThat(recorded).noneMatch(Barriers::isBarrier);
    for (Step step : steps.values()) {
      assertThat(inOrder).contains(step.id());
      if (!isNoop(step)) {
        assertThat(owed).as("refreshes still owed").doesNotContainKey(step.id());
        assertThat(recorded).as("refreshes still recorded").doesNotContain(step.id());
      }
    }
  }
}
