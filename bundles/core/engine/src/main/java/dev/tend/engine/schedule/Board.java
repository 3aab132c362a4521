package dev.tend.engine.schedule;

import dev.tend.api.kind.Cause;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/** What the parts of the scheduler share, and the moves that make a resource dirty or delay it. */
final class Board {
  final Topology topology = new Topology();
  final Timers timers = new Timers();
  final Commands commands;
  final Debts debts;
  final Locks locks = new Locks(this);

  /** Those whose last check asked what the graph declares. */
  final Set<Node> graphReaders = new HashSet<>();

  private final LongSupplier clock;

  /** How many resources wait out a retry's delay, a rate limit, a back-off or an external wait. */
  int paused;

  Holds holds = Holds.NONE;
  long lastActivity;
  int graphNumber;
  boolean stopping;

  Board(Commands commands, LongSupplier clock) {
    this.commands = commands;
    this.clock = clock;
    debts = new Debts(commands);
  }

  long now() {
    return clock.getAsLong();
  }

  void noteActivity() {
    lastActivity = now();
  }

  /** Makes the resource dirty, and gives it a fresh start if it had failed. */
  void wake(Node node, Cause cause) {
    node.quiet = false;
    node.failedAction = null;
    if (node.waiting != null) {
      endPause(node);
    }
    noteActivity();
    soil(node, cause);
  }

  /** Wakes the resource for its own watch. What comes during a job waits for the end of that. */
  void wakeOrDefer(Node node, Cause cause) {
    if (stopping) {
      return;
    }
    if (node.job == null) {
      wake(node, cause);
    } else {
      node.deferred = Node.stronger(node.deferred, cause);
      node.deferredMayBeEcho = false;
    }
  }

  private void soil(Node node, Cause cause) {
    node.soil(cause);
    node.failure = null;
    topology.update(node);
  }

  /** Keeps the resource from being checked until then. */
  void pause(Node node, long until) {
    paused++;
    node.pause =
        timers.at(
            until,
            () -> {
              endPause(node);
              topology.update(node);
            });
  }

  void endPause(Node node) {
    if (node.pause != null) {
      paused--;
      node.pause = timers.cancel(node.pause);
    }
  }

  /** Sets the next poll, counted from now. */
  void pollLater(Node node) {
    long period = TimeUnit.SECONDS.toNanos(node.step.meta().poll());
    timers.cancel(node.tick);
    node.tick = timers.at(Timers.plus(now(), period), () -> poll(node));
  }

  private void poll(Node node) {
    if (!stopping && node.job == null) {
      node.quiet |= node.dirty == null || node.failure != null;
      soil(node, Cause.EVENT);
    }
  }

  /** Starts the period that the resource's watch asked for, or starts it again. */
  void restartTicks(Node node) {
    timers.cancel(node.tick);
    tickAfter(node, now());
  }

  private void tickAfter(Node node, long previous) {
    // Counting from the previous tick keeps the period from drifting; missed ticks merge into one.
    long next = Timers.plus(previous, node.period);
    long due = next > now() ? next : Timers.plus(now(), node.period);
    node.tick =
        timers.at(
            due,
            () -> {
              tickAfter(node, due);
              wakeOrDefer(node, Cause.EVENT);
            });
  }

  /** Ends the resource's watch, ticks and polls. */
  void unwatch(Node node) {
    if (node.watch != null) {
      commands.unwatch(node.watch);
    }
    node.watch = null;
    node.watchFailure = null;
    node.period = 0;
    node.tick = timers.cancel(node.tick);
  }
}
