package dev.tend.engine.schedule;

import dev.tend.api.graph.ResourceId;
import dev.tend.engine.Outcome;
import java.time.Duration;
import java.util.List;

/** What the scheduler asks of the world. No command may block or call back; answers are events. */
public interface SchedulerCommands {
  /**
   * Opens the job's watch, if it has one, then checks. Answer with {@code checked} or a failure.
   */
  void check(Job job);

  /**
   * Makes the jobs' changes, as one batch if there are several, once each {@link #recordRefresh}
   * asked for since the last action is durable. Answer for each with {@code acted} or {@code
   * failed}.
   */
  void act(List<Job> jobs);

  /** Interrupts the job. It must still be answered for. */
  void cancel(Job job);

  /** The job is over, and will not be named again. */
  void ended(Job job);

  /** Ends the watch, even if it is still being opened. */
  void closeWatch(WatchHandle watch);

  /** Records that the resource is owed a refresh. */
  void recordRefresh(ResourceId id);

  /** Records that the resource is owed nothing. */
  void clearRefresh(ResourceId id);

  /** Requests a cluster-wide lock. Answer with {@code lockChanged}, then and at each change. */
  void lock(ClusterLock lock);

  /** Frees the lock, since all that names it is in order. */
  void unlock(ClusterLock lock);

  /** Ends the request. If the host has ever begun to act under the lock, it keeps it. */
  void withdraw(ClusterLock lock);

  void finished(Outcome outcome);

  void retrying(Outcome failure, Duration delay);

  /** The resource keeps needing repair, so its repairs are spaced out. */
  void flapping(ResourceId id);

  /** The resource has been waiting for a while for something outside Tend. */
  void waiting(ResourceId id, String reason);
}
