package dev.tend.engine.schedule;

import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** What is due when, in nanoseconds of the injected clock. */
final class TimerQueue {
  /** Longer waits are cut to a century, so that adding one to the clock cannot overflow. */
  private static final long LONGEST = TimeUnit.DAYS.toNanos(36_500);

  /** One thing to do. Those due together run in the order in which they were set. */
  record Timer(long due, long number, Runnable task) implements Comparable<Timer> {

    @Override
    public int compareTo(Timer other) {
      return due != other.due ? Long.compare(due, other.due) : Long.compare(number, other.number);
    }
  }

  private final TreeSet<Timer> timers = new TreeSet<>();
  private long count;

  static long plus(long now, long nanos) {
    return now + Math.min(nanos, LONGEST);
  }

  Timer at(long due, Runnable task) {
    Timer timer = new Timer(due, count++, task);
    timers.add(timer);
    return timer;
  }

  /** Returns null, to be stored in the timer's place. */
  @Nullable Timer cancel(@Nullable Timer timer) {
    if (timer != null) {
      timers.remove(timer);
    }
    return null;
  }

  long next() {
    return timers.isEmpty() ? Long.MAX_VALUE : timers.first().due;
  }

  void runDue(long now) {
    while (next() <= now) {
      timers.removeFirst().task.run();
    }
  }
}
