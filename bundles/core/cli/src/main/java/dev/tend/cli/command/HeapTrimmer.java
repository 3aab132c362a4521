package dev.tend.cli.command;

import dev.tend.api.Subscription;
import java.time.Duration;

/**
 * Keeps the heap of a {@code run} near the size of what it holds.
 *
 * <p>The serial collector grows the old generation for whatever it promotes, and collects it only
 * when the heap has reached its maximum, a quarter of the machine's memory. Every reload promotes a
 * whole graph. So a full collection is requested when the heap has grown by half since the last
 * one, which keeps their cost in proportion to the work, and once more when Tend becomes idle.
 */
final class HeapTrimmer implements Runnable {
  private static final Duration POLL_INTERVAL = Duration.ofMillis(500);
  private static final int POLLS_UNTIL_IDLE = 20;
  private static final long MIN_GAIN_BYTES = 4L << 20;

  private HeapTrimmer() {}

  static Subscription start() {
    Thread thread = Thread.ofPlatform().daemon().name("tend-heap").start(new HeapTrimmer());
    return thread::interrupt;
  }

  @Override
  public void run() {
    Runtime runtime = Runtime.getRuntime();
    long sizeAfterCollection = runtime.totalMemory();
    long sizeWhenIdle = sizeAfterCollection;
    long previous = sizeAfterCollection;
    int quietPolls = 0;
    try {
      while (true) {
        Thread.sleep(POLL_INTERVAL);
        long size = runtime.totalMemory();
        quietPolls = size == previous ? Math.min(quietPolls + 1, POLLS_UNTIL_IDLE) : 0;
        boolean idle = quietPolls == POLLS_UNTIL_IDLE && size - sizeWhenIdle >= MIN_GAIN_BYTES;
        if (idle || size > sizeAfterCollection + sizeAfterCollection / 2) {
          System.gc();
          size = runtime.totalMemory();
          sizeAfterCollection = size;
          sizeWhenIdle = idle ? size : Math.min(sizeWhenIdle, size);
        }
        previous = size;
      }
    } catch (InterruptedException _) {
      // The run has ended.
    }
  }
}
