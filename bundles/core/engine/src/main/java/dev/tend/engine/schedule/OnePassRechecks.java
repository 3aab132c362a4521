package dev.tend.engine.schedule;

import dev.tend.api.Failure;
import dev.tend.api.kind.Cause;
import dev.tend.api.kind.Recheck;
import dev.tend.engine.Outcome;
import dev.tend.engine.compile.Step;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Makes the success of a single pass true. Such a pass has no watches, so when it has run out of
 * work it checks again each resource that a later change may have disturbed. A resource is repaired
 * once, and fails if it is undone a second time, so the pass always ends.
 */
final class OnePassRechecks {
  private static final int MOST_NAMED = 5;

  private final SchedulerState state;
  private final boolean active;

  /** The resource of each change that the pass has made, in order. */
  private final List<ResourceNode> changes = new ArrayList<>();

  /** How many changes had been made when each resource's last check began. */
  private final Map<ResourceNode, Integer> seen = new HashMap<>();

  /** Those that were in order and are being checked again, with how many changes they had seen. */
  private final Map<ResourceNode, Integer> confirming = new HashMap<>();

  private final Set<ResourceNode> repaired = new HashSet<>();

  /** Those that have failed for lack of something, of which nobody has been told yet. */
  private final Set<ResourceNode> postponed = new LinkedHashSet<>();

  OnePassRechecks(SchedulerState state, Scheduler.Policy policy) {
    this.state = state;
    active = !policy.watches() && !policy.noop();
  }

  void started(Job job) {
    if (active && isCovered(job.node)) {
      seen.put(job.node, changes.size());
      postponed.remove(job.node);
    }
  }

  private static boolean isCovered(ResourceNode node) {
    return node.step.uids().recheck() != Recheck.NEVER
        && !(node.step instanceof Step.Undo)
        && node.step.meta().poll() >= 0
        && !node.step.meta().noop();
  }

  void changed(Job job) {
    if (active) {
      changes.add(job.node);
      if (confirms(job)) {
        repaired.add(job.node);
      }
      confirming.remove(job.node);
    }
  }

  /** Whether the job only looks again at a resource whose outcome has been reported. */
  boolean confirms(Job job) {
    return job.cause() == Cause.RECHECK && confirming.containsKey(job.node);
  }

  /** Why the change that the job has found must not be made. */
  Optional<Failure> conflictOf(Job job) {
    if (!confirms(job) || !repaired.contains(job.node)) {
      return Optional.empty();
    }
    List<String> suspects =
        changes.subList(confirming.getOrDefault(job.node, 0), changes.size()).stream()
            .filter(other -> !other.equals(job.node))
            .map(other -> other.id().toString())
            .distinct()
            .limit(MOST_NAMED)
            .toList();
    String cause = "it was undone twice in this pass, last by " + String.join(" or ", suspects);
    return Optional.of(new Failure(cause + "; they contradict each other, so change one"));
  }

  /**
   * Postpones the failure of a resource that lacks something, which an unrelated resource may yet
   * bring. Returns false if it must fail now.
   */
  boolean postpone(Job job, String reason) {
    ResourceNode node = job.node;
    if (!active
        || job.noop
        || !isCovered(node)
        || node.step.meta().retry() != 0
        || state.dependencies.followsUnappliedChange(node)) {
      return false;
    }
    node.work.markDirty(job.dirty);
    node.work.endFirstTurn();
    node.work.setWaiting(null);
    node.work.fail(job.outcome(Outcome.Result.FAILED, reason, ""));
    confirming.remove(node);
    postponed.add(node);
    return true;
  }

  /** For when nothing is under way. Returns whether it has found resources to check. */
  boolean beginRound() {
    if (!active) {
      return false;
    }
    keepOutcomesOfBlocked();
    List<ResourceNode> due = changes.isEmpty() ? List.of() : disturbed();
    for (ResourceNode node : due) {
      if (node.work.failure == null) {
        confirming.put(node, seen.getOrDefault(node, 0));
      }
      state.wake(node, Cause.RECHECK);
    }
    if (due.isEmpty()) {
      reportPostponed();
    }
    return !due.isEmpty();
  }

  /** A resource keeps its outcome if one before it fails while both are being checked again. */
  private void keepOutcomesOfBlocked() {
    for (ResourceNode node : List.copyOf(confirming.keySet())) {
      if (node.work.awaitsLock) {
        continue;
      }
      confirming.remove(node);
      if (node.work.dirty == Cause.RECHECK
          && node.work.failure == null
          && !state.refreshes.isOwed(node.step)) {
        node.work.markClean();
        state.dependencies.update(node);
      }
    }
  }

  private List<ResourceNode> disturbed() {
    ResourceNode last = changes.getLast();
    int byOthers = changes.size();
    while (byOthers > 0 && changes.get(byOthers - 1).equals(last)) {
      byOthers--;
    }
    int byOtherKinds = byOthers;
    while (byOtherKinds > 0 && isSameKind(changes.get(byOtherKinds - 1), last)) {
      byOtherKinds--;
    }
    List<ResourceNode> due = new ArrayList<>();
    for (ResourceNode node : state.dependencies.order()) {
      boolean lacks = postponed.contains(node) && node.work.failure != null;
      int latest = node.equals(last) ? byOthers : changes.size();
      if (!lacks && node.step.uids().recheck() == Recheck.AFTER_OTHER_KINDS) {
        latest = isSameKind(node, last) ? byOtherKinds : latest;
      }
      if ((lacks || (node.position.settled && !node.results.unapplied))
          && seen.getOrDefault(node, latest) < latest) {
        due.add(node);
      }
    }
    return due;
  }

  private static boolean isSameKind(ResourceNode one, ResourceNode other) {
    return one.id().kind().equals(other.id().kind());
  }

  void reportPostponed() {
    for (ResourceNode node : postponed) {
      if (node.work.failure != null) {
        state.commands.finished(node.work.failure);
      }
    }
    postponed.clear();
  }
}
