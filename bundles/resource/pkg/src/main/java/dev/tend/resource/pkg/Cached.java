package dev.tend.resource.pkg;

import java.io.IOException;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** A costly reading, which is made again only when the files behind it have changed. */
final class Cached<T> {
  private final Work<String> stamp;
  private final Work<T> reading;
  private final ReentrantLock lock = new ReentrantLock();
  private String stampOfValue = "";
  private @Nullable T value;

  Cached(Work<String> stamp, Work<T> reading) {
    this.stamp = stamp;
    this.reading = reading;
  }

  T get() throws IOException, InterruptedException {
    lock.lockInterruptibly();
    try {
      // Taken first, so that a change during the reading is seen next time.
      String now = stamp.run();
      if (value == null || !now.equals(stampOfValue)) {
        value = reading.run();
        stampOfValue = now;
      }
      return value;
    } finally {
      lock.unlock();
    }
  }
}
