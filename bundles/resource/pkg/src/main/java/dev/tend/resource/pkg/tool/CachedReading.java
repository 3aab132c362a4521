package dev.tend.resource.pkg.tool;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** A costly reading, which is made again only when the files behind it have changed. */
final class CachedReading<T> {
  private final IoTask<String> stamp;
  private final IoTask<T> reading;
  private final ReentrantLock lock = new ReentrantLock();
  private String stampOfValue = "";
  private @Nullable T value;
  private long readAt;

  CachedReading(IoTask<String> stamp, IoTask<T> reading) {
    this.stamp = stamp;
    this.reading = reading;
  }

  /** A reading that is made only once. */
  static <T> CachedReading<T> once(IoTask<T> reading) {
    return new CachedReading<>(() -> "", reading);
  }

  void invalidate() throws InterruptedException {
    lock.lockInterruptibly();
    value = null;
    lock.unlock();
  }

  T get() throws IOException, InterruptedException {
    return notOlderThan(Duration.ofNanos(Long.MAX_VALUE));
  }

  /** For a reading that can also change while those files do not. */
  T notOlderThan(Duration age) throws IOException, InterruptedException {
    lock.lockInterruptibly();
    try {
      // The stamp is taken first, so that a change during the reading is noticed next time.
      String now = stamp.run();
      if (value == null
          || !now.equals(stampOfValue)
          || System.nanoTime() - readAt > age.toNanos()) {
        value = reading.run();
        stampOfValue = now;
        readAt = System.nanoTime();
      }
      return value;
    } finally {
      lock.unlock();
    }
  }
}
