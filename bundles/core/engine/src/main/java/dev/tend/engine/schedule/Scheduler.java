package dev.tend.engine.schedule;

import dev.tend.api.Failure;
import dev.tend.api.graph.ResourceId;
import dev.tend.api.graph.Value;
import dev.tend.api.kind.Cause;
import dev.tend.api.kind.Finding;
import dev.tend.api.kind.Provider;
import dev.tend.engine.Explanation;
import dev.tend.engine.Status;
import dev.tend.engine.bind.InstalledKind;
import dev.tend.engine.compile.CompiledGraph;
import dev.tend.engine.compile.Patch;
import dev.tend.engine.compile.Step;
import dev.tend.engine.world.Claim;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.function.Predicate;

/**
 * Decides what is checked and changed when. Give it events from one thread, and call {@link
 * #advance} after them and whenever {@link #nextDue} has come.
 */
public final class Scheduler {
  /**
   * What holds for every resource.
   *
   * @param semaphore if above 0, how many jobs may run at once
   * @param plans a change that noop holds back refreshes others as if it had been made
   */
  public record Policy(boolean watches, boolean noop, int semaphore, boolean plans) {}

  /** What the ledger holds for a graph and the scheduler does not know yet. */
  public record Recalled(Set<ResourceId> owed, Map<ResourceId, Map<String, Value>> outputs) {}

  private final Board board;
  private final Jobs jobs;
  private List<Node> providerUsers = List.of();

  /** The clock gives nanoseconds, and never goes back. */
  public Scheduler(Policy policy, Commands commands, LongSupplier clock) {
    board = new Board(commands, clock);
    jobs = new Jobs(board, policy);
  }

  /** Puts a graph in force. Resources that are the same in it keep their state and watches. */
  public void switchTo(CompiledGraph graph, Recalled recalled) {
    replace(graph, recalled, true);
  }

  /**
   * Puts the same graph in force, bound to other kinds. Of the rest, one that has failed stays so,
   * unless it asked what the graph declares.
   */
  public void rebind(CompiledGraph graph) {
    replace(graph, new Recalled(Set.of(), Map.of()), false);
  }

  private void replace(CompiledGraph graph, Recalled recalled, boolean retriesFailures) {
    board.graphNumber++;
    board.noteActivity();
    jobs.dismissWaiting();
    Map<Node, Cause> outdated = board.topology.replace(graph);
    startOver(outdated);
    board.locks.survey(graph);
    providerUsers = new ArrayList<>();
    for (Node node : board.topology.order()) {
      if (!node.step.providers().isEmpty()) {
        providerUsers.add(node);
      }
    }
    for (ResourceId id : recalled.owed()) {
      board.debts.recall(id);
    }
    for (Node node : board.topology.order()) {
      if (node.outputs.isEmpty()) {
        node.outputs = recalled.outputs().getOrDefault(node.id(), Map.of());
      }
      if (board.graphReaders.contains(node)
          || (node.failure != null ? retriesFailures : recalled.owed().contains(node.id()))) {
        node.failure = null;
        node.failedAction = null;
        node.quiet = false;
        node.soil(Cause.RECHECK);
      }
    }
    board.topology.recount(graph);
    withdrawJobs(outdated.keySet());
  }

  /** Changes a few collected resources of the graph in force. */
  public void patch(Patch patch) {
    board.noteActivity();
    Map<Node, Cause> outdated = board.topology.patch(patch);
    startOver(outdated);
    withdrawJobs(outdated.keySet());
    for (Step step : patch.put()) {
      board.topology.update(board.topology.get(step.id()));
    }
    if (patch.movesUids()) {
      board.graphNumber++;
      for (Node reader : board.graphReaders) {
        board.wakeOrDefer(reader, Cause.RECHECK);
      }
    }
  }

  private void startOver(Map<Node, Cause> outdated) {
    for (Map.Entry<Node, Cause> node : outdated.entrySet()) {
      board.unwatch(node.getKey());
      board.endPause(node.getKey());
      board.graphReaders.remove(node.getKey());
      node.getKey().startOver(node.getValue());
    }
  }

  private void withdrawJobs(Set<Node> outdated) {
    for (Node node : outdated) {
      if (node.job != null) {
        node.job.stale = true;
        jobs.withdraw(node.job);
      }
      board.topology.update(node);
    }
  }

  /** Gives the jobs that run these kinds' code a while to finish, and then ends them. */
  public void retire(Predicate<InstalledKind<?>> withdrawn) {
    for (Job job : jobs.running()) {
      InstalledKind<?> kind = job.step().kind();
      if (kind != null && withdrawn.test(kind)) {
        jobs.deadlines.retire(job);
      }
    }
  }

  public boolean runsRetiredCode() {
    return jobs.running().stream().anyMatch(job -> job.retired);
  }

  /** From now on, these resources and no others are paused. Actions under way go on. */
  public void hold(Holds holds) {
    Holds before = board.holds;
    board.holds = holds;
    for (Job job : jobs.running()) {
      ResourceId id = job.node.shown();
      if (job.phase != Job.Phase.ACTING && holds.cover(id) != before.cover(id)) {
        job.stale = true;
        jobs.withdraw(job);
      }
    }
    for (Node node : board.topology.order()) {
      if (before.cover(node.shown()) && !holds.cover(node.shown())) {
        resume(node);
      }
    }
  }

  private void resume(Node node) {
    Cause withheld = node.withheld;
    node.withheld = null;
    if (withheld != null || board.debts.isOwed(node.id())) {
      board.wake(node, withheld == null ? Cause.RECHECK : withheld);
    }
  }

  public void lockChanged(Lock lock, Claim.State state) {
    board.locks.changed(lock, state);
  }

  /** The locks that this host has, because some resource under each is not in order. */
  public List<Lock> heldLocks() {
    return board.locks.held();
  }

  /** Takes up a lock that this host has kept from an earlier process. */
  public void resumeLock(String name, boolean takenByThisGraph) {
    board.locks.resume(name, takenByThisGraph);
  }

  /** What will keep the lock with this host until somebody mends it, if anything. */
  public Optional<String> obstacleTo(Lock lock) {
    return board.locks.obstacleTo(lock);
  }

  public List<Lock> awaitedLocks() {
    return board.locks.awaited();
  }

  /** An operator asks for a check. */
  public void recheck(ResourceId id) {
    board.wakeOrDefer(board.topology.get(id), Cause.RECHECK);
  }

  /** Asks for a check of a resource that may have left the graph meanwhile. */
  public void recheckIfPresent(ResourceId id) {
    if (has(id)) {
      recheck(id);
    }
  }

  /** An operator sends a refresh, which the caller records. */
  public void refresh(ResourceId id) {
    board.debts.recall(id);
    recheck(id);
  }

  /** Whether the job is still waited for. An abandoned one that answers lets its resource go on. */
  private boolean awaits(Job job) {
    if (job.equals(job.node.stuck)) {
      job.node.stuck = null;
    }
    return !job.abandoned;
  }

  /** A check has ended, having published these outputs. */
  public void checked(Job job, Finding finding, Map<String, Value> published) {
    if (awaits(job)) {
      jobs.checked(job, finding, published);
    }
  }

  /** An action has succeeded, having published these outputs. */
  public void acted(Job job, Map<String, Value> published) {
    if (awaits(job)) {
      jobs.acted(job, published);
    }
  }

  /** A check or an action has failed. */
  public void failed(Job job, Failure failure) {
    if (awaits(job)) {
      jobs.failed(job, failure);
    }
  }

  /** The job's watch could not be opened, and the job has ended without a check. */
  public void unwatchable(Job job, Failure failure) {
    if (awaits(job)) {
      jobs.unwatchable(job, failure);
    }
  }

  /** The job is about to ask what the graph declares, so its answer holds only for that graph. */
  public void readsGraph(Job job) {
    if (!job.node.removed) {
      board.graphReaders.add(job.node);
    }
    if (job.graphNumber != board.graphNumber) {
      board.wakeOrDefer(job.node, Cause.RECHECK);
    }
  }

  /** A watch has seen an event, or has lost some. */
  public void woken(Watch watch, Cause cause) {
    if (watch.equals(watch.node.watch)) {
      Node node = watch.node;
      if (node.eventAt < 0) {
        node.eventAt = board.now();
      }
      boolean acts = node.job != null && node.job.phase == Job.Phase.ACTING;
      boolean mayBeEcho = acts && (node.deferred == null || node.deferredMayBeEcho);
      board.wakeOrDefer(node, cause);
      node.deferredMayBeEcho = mayBeEcho;
    }
  }

  /** A watch wants its resource woken at this period. */
  public void every(Watch watch, Duration period) {
    if (watch.equals(watch.node.watch)) {
      watch.node.period = Math.max(1, TimeUnit.NANOSECONDS.convert(period));
      board.restartTicks(watch.node);
    }
  }

  /** An open watch has ended by itself. */
  public void watchFailed(Watch watch, Failure failure) {
    if (watch.equals(watch.node.watch) && !board.stopping) {
      jobs.watchFailed(watch.node, failure);
    }
  }

  /** Starts nothing more. Checks are interrupted, since they only look; actions may finish. */
  public void stop() {
    board.stopping = true;
    jobs.rechecks.reportPostponed();
    for (Job job : jobs.running()) {
      jobs.withdraw(job);
    }
  }

  /** Stops, and interrupts the actions too. */
  public void cancel() {
    stop();
    for (Job job : jobs.running()) {
      jobs.deadlines.cancel(job);
    }
  }

  /** Runs the timers that are due, and starts all that can start. */
  public void advance() {
    board.timers.runDue(board.now());
    do {
      jobs.dispatch();
    } while (jobs.count() == 0
        && board.paused == 0
        && !board.stopping
        && (board.topology.precedence.relax() || jobs.rechecks.beginRound()));
  }

  /** When {@link #advance} must next be called if no event comes, or {@link Long#MAX_VALUE}. */
  public long nextDue() {
    return Math.min(board.timers.next(), jobs.nextDue());
  }

  /** After {@link #advance}: whether no check, action or retry is under way or held back. */
  public boolean isIdle() {
    return jobs.count() == 0 && ((board.paused == 0 && !board.locks.anyWait()) || board.stopping);
  }

  public boolean waitsOnlyForLocks() {
    return jobs.count() == 0 && board.paused == 0 && board.locks.anyWait();
  }

  /** When something last happened, other than a poll that changed nothing. */
  public long lastActivity() {
    return board.lastActivity;
  }

  public int runningCount() {
    return jobs.count();
  }

  /** How many resources are in order, along with everything before them. */
  public int settledCount() {
    return board.topology.settled();
  }

  public List<Status.Entry> census() {
    return censusSince(Long.MIN_VALUE);
  }

  /** A census in which a resource that was last changed before this time counts as unchanged. */
  public List<Status.Entry> censusSince(long time) {
    return Census.of(board.topology.order(), board.holds, time);
  }

  /** Those that the graph declares. */
  public List<ResourceId> resources() {
    return board.topology.order().stream()
        .filter(node -> node.step.removal() == null)
        .map(Node::id)
        .toList();
  }

  /** What a pass under noop has found, in the graph's order. */
  public List<Sighting> sightings() {
    return Census.sightings(board.topology.order(), board.holds);
  }

  /** Whether a resource that has yet to have its turn may use the provider. */
  public boolean mayUse(Provider<?> provider) {
    return providerUsers.stream().anyMatch(node -> !node.settled && mayUse(node.step, provider));
  }

  /** A provider's configuration may come from a reference, and is then not known ahead. */
  private static boolean mayUse(Step step, Provider<?> provider) {
    return step.providers().stream()
        .anyMatch(own ->
            own.equals(provider)
                || (!step.references().isEmpty() && own.getClass().equals(provider.getClass())));
  }

  public boolean has(ResourceId id) {
    return board.topology.findInForce(id) != null;
  }

  /** Whether this resource, or with none any, is in the middle of an action. */
  public boolean isActing(Optional<ResourceId> id) {
    return jobs.running().stream()
        .anyMatch(
            job -> job.phase == Job.Phase.ACTING && id.map(job.node.shown()::equals).orElse(true));
  }

  /** The resource must be in the graph. */
  public Explanation explain(ResourceId id, Instant now) {
    Node node = board.topology.get(id);
    Instant changed = now.minusNanos(board.now() - node.lastChangeAt);
    return new Explanation(
        Census.entryAmong(node, board.topology.order(), board.holds),
        Optional.ofNullable(node.lastChange)
            .map(change -> new Explanation.LastChange(changed, change)),
        Reasons.of(node, board));
  }
}
