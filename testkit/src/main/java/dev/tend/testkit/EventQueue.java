package dev.tend.testkit;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Holds the events that other threads report, for a test to wait on. */
final class EventQueue<T> {
  private final Duration patience;
  private final Queue<T> items = new ArrayDeque<>();
  private @Nullable String ended;

  EventQueue(Duration patience) {
    this.patience = patience;
  }

  synchronized void add(T item) {
    items.add(item);
    notifyAll();
  }

  /** Nothing more will come, so waiting fails at once. */
  synchronized void end(String why) {
    ended = why;
    notifyAll();
  }

  /** Takes items up to the first that is wanted. Fails the test if none comes in time. */
  synchronized T await(Predicate<T> wanted, String fault) throws InterruptedException {
    long deadline = System.nanoTime() + patience.toNanos();
    while (true) {
      T item = items.poll();
      if (item != null && wanted.test(item)) {
        return item;
      }
      long left = deadline - System.nanoTime();
      if (item == null && ended != null) {
        throw new AssertionError(ended);
      } else if (left <= 0) {
        throw new AssertionError(fault + " (waited " + patience.toMillis() + " ms)");
      } else if (item == null) {
        TimeUnit.NANOSECONDS.timedWait(this, left);
      }
    }
  }
}
