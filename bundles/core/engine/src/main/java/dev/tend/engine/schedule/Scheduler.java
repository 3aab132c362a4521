package dev.tend.engine.schedule;

import dev.tend.api.Failure;
import dev.tend.api.graph.ResourceId;
import dev.tend.api.graph.Value;
import dev.tend.api.kind.Cause;
import dev.tend.api.kind.Finding;
import dev.tend.engine.Status;
import dev.tend.engine.compile.CompiledGraph;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/**
 * Decides what is checked and changed when. Give it events from one thread, and call {@link
 * #advance} after them and whenever {@link #nextDue} has come.
 */
public final class Scheduler {
  /**
   * What holds for every resource.
   *
   * @param semaphore if above 0, how many jobs may run at once
   */
  public record Policy(boolean watches, boolean noop, int semaphore) {}

  /** What the ledger holds for a graph and the scheduler does not know yet. */
  public record Recalled(Set<ResourceId> owed, Map<ResourceId, Map<String, Value>> outputs) {}

  private final Board board;
  private final Jobs jobs;

  /** The clock gives nanoseconds, and never goes back. */
  public Scheduler(Policy policy, Commands commands, LongSupplier clock) {
    board = new Board(commands, clock);
    jobs = new Jobs(board, policy);
  }

  /** Puts a graph in force. Resources that are the same in it keep their state and watches. */
  public void switchTo(CompiledGraph graph, Recalled recalled) {
    board.graphNumber++;
    board.noteActivity();
    jobs.dismissWaiting();
    List<Node> outdated = board.topology.replace(graph);
    for (Node node : outdated) {
      board.unwatch(node);
      board.endPause(node);
      node.startOver();
    }
    for (ResourceId id : recalled.owed()) {
      board.debts.recall(id);
    }
    for (Node node : board.topology.order()) {
      if (node.outputs.isEmpty()) {
        node.outputs = recalled.outputs().getOrDefault(node.id(), Map.of());
      }
      if (node.failure != null || node.readsGraph || recalled.owed().contains(node.id())) {
        node.failure = null;
        node.quiet = false;
        node.soil(Cause.RECHECK);
      }
    }
    board.topology.recount();
    for (Node node : outdated) {
      if (node.job != null) {
        node.job.stale = true;
        jobs.withdraw(node.job);
      }
      board.topology.update(node);
    }
  }

  /** A check has ended, having published these outputs. */
  public void checked(Job job, Finding finding, Map<String, Value> published) {
    jobs.checked(job, finding, published);
  }

  /** An action has succeeded, having published these outputs. */
  public void acted(Job job, Map<String, Value> published) {
    jobs.acted(job, published);
  }

  /** A check or an action has failed. */
  public void failed(Job job, Failure failure) {
    jobs.failed(job, failure);
  }

  /** The job's watch could not be opened, and the job has ended without a check. */
  public void unwatchable(Job job, Failure failure) {
    jobs.unwatchable(job, failure);
  }

  /** The job is about to ask what the graph declares, so its answer holds only for that graph. */
  public void readsGraph(Job job) {
    job.node.readsGraph = true;
    if (job.graphNumber != board.graphNumber) {
      board.wakeOrDefer(job.node, Cause.RECHECK);
    }
  }

  /** A watch has seen an event, or has lost some. */
  public void woken(Watch watch, Cause cause) {
    if (watch.equals(watch.node.watch)) {
      board.wakeOrDefer(watch.node, cause);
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
    for (Job job : jobs.running()) {
      jobs.withdraw(job);
    }
  }

  /** Stops, and interrupts the actions too. */
  public void cancel() {
    stop();
    for (Job job : jobs.running()) {
      board.commands.cancel(job);
    }
  }

  /** Runs the timers that are due, and starts all that can start. */
  public void advance() {
    board.timers.runDue(board.now());
    jobs.dispatch();
  }

  /** When {@link #advance} must next be called if no event comes, or {@link Long#MAX_VALUE}. */
  public long nextDue() {
    return Math.min(board.timers.next(), jobs.nextDue());
  }

  /** After {@link #advance}: whether no check, action or retry is under way or held back. */
  public boolean isIdle() {
    return jobs.count() == 0 && (board.paused == 0 || board.stopping);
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
    return Census.of(board.topology.order());
  }
}
