package dev.tend.cli.command;

import dev.tend.api.Subscription;
import java.time.Duration;

/**
 * Keeps the heap of a {@code run} near the size of what it holds.
 *
 * <p>The serial collector grows the old generation for whatever it promotes, and collects it only
 * when the heap has reached its maximum, a quarter of the machine's memory. Every reload promotes a
 * whole graph. So a full collection is requested when the heap has grown by half since the last
 * one, which keeps their cost in proportion to the work, and once more when Tend comes to rest.
 */
final class HeapTrimmer implements Runnable {
  private static final Duration BETWEEN_LOOKS = Duration.ofMillis(500);
  private static final int LOOKS_UNTIL_REST = 20;
  private static final long SMALLEST_GAIN = 4L << 20;

  private final Runtime runtime = Runtime.getRuntime();

  private HeapTrimmer() {}

  static Subscription start() {
    Thread thread = Thread.ofPlatform().daemon().name("tend-heap").start(new HeapTrimmer());
    return thread::interrupt;
  }

  @Override
  public void run() {
    long collectedAt = runtime.totalMemory();
    long restedAt = collectedAt;
    long previous = collectedAt;
    int quietLooks = 0;
    while (sleep()) {
      long size = runtime.totalMemory();
      quietLooks = size == previous ? Math.min(quietLooks + 1, LOOKS_UNTIL_REST) : 0;
      boolean rests = quietLooks == LOOKS_UNTIL_REST && size - restedAt >= SMALLEST_GAIN;
      if (rests || size > collectedAt + collectedAt / 2) {
        System.gc();
        size = runtime.totalMemory();
        collectedAt = size;
        restedAt = rests ? size : Math.min(restedAt, size);
      }
      previous = size;
    }
  }

  private static boolean sleep() {
    try {
      Thread.sleep(BETWEEN_LOOKS);
      return true;
    } catch (InterruptedException _) {
      return false;
    }
  }
}
