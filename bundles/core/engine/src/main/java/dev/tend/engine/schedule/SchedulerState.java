package dev.tend.engine.schedule;

import dev.tend.api.kind.Cause;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/** What the parts of the scheduler share, and the moves that make a resource dirty or delay it. */
final class SchedulerState {
  final DependencyGraph topology = new DependencyGraph();
  final TimerQueue timers = new TimerQueue();
  final SchedulerCommands commands;
  final PendingRefreshes refreshes;
  final ClusterLockPolicy locks = new ClusterLockPolicy(this);

  /** Those whose last check asked what the graph declares. */
  final Set<ResourceNode> graphReaders = new HashSet<>();

  private final LongSupplier clock;

  /** How many resources wait out a retry's delay, a rate limit, a back-off or an external wait. */
  int paused;

  PausedResources pausedResources = PausedResources.NONE;
  long lastActivity;
  int graphNumber;
  boolean stopping;

  SchedulerState(SchedulerCommands commands, LongSupplier clock) {
    this.commands = commands;
    this.clock = clock;
    refreshes = new PendingRefreshes(commands);
  }

  long now() {
    return clock.getAsLong();
  }

  void noteActivity() {
    lastActivity = now();
  }

  /** Makes the resource dirty, and gives it a fresh start if it had failed. */
  void wake(ResourceNode node, Cause cause) {
    node.quiet = false;
    node.failedAction = null;
    if (node.waiting != null) {
      endPause(node);
    }
    noteActivity();
    soil(node, cause);
  }

  /** Wakes the resource for its own watch. What comes during a job waits for the end of that. */
  void wakeOrDefer(ResourceNode node, Cause cause) {
    if (stopping) {
      return;
    }
    if (node.job == null) {
      wake(node, cause);
    } else {
      node.deferred = ResourceNode.stronger(node.deferred, cause);
      node.deferredMayBeEcho = false;
    }
  }

  private void soil(ResourceNode node, Cause cause) {
    node.soil(cause);
    node.failure = null;
    topology.update(node);
  }

  /** Keeps the resource from being checked until then. */
  void pause(ResourceNode node, long until) {
    paused++;
    node.pause =
        timers.at(
            until,
            () -> {
              endPause(node);
              topology.update(node);
            });
  }

  void endPause(ResourceNode node) {
    if (node.pause != null) {
      paused--;
      node.pause = timers.cancel(node.pause);
    }
  }

  /** Sets the next poll, counted from now. */
  void pollLater(ResourceNode node) {
    long period = TimeUnit.SECONDS.toNanos(node.step.meta().poll());
    timers.cancel(node.tick);
    node.tick = timers.at(TimerQueue.plus(now(), period), () -> poll(node));
  }

  private void poll(ResourceNode node) {
    if (!stopping && node.job == null) {
      node.quiet |= node.dirty == null || node.failure != null;
      soil(node, Cause.EVENT);
    }
  }

  /** Starts the period that the resource's watch asked for, or starts it again. */
  void restartTicks(ResourceNode node) {
    timers.cancel(node.tick);
    tickAfter(node, now());
  }

  private void tickAfter(ResourceNode node, long previous) {
    // Counting from the previous tick keeps the period from drifting; missed ticks merge into one.
    long next = TimerQueue.plus(previous, node.period);
    long due = next > now() ? next : TimerQueue.plus(now(), node.period);
    node.tick =
        timers.at(
            due,
            () -> {
              tickAfter(node, due);
              wakeOrDefer(node, Cause.EVENT);
            });
  }

  /** Ends the resource's watch, ticks and polls. */
  void unwatch(ResourceNode node) {
    if (node.watch != null) {
      commands.unwatch(node.watch);
    }
    node.watch = null;
    node.watchFailure = null;
    node.period = 0;
    node.tick = timers.cancel(node.tick);
  }
}
