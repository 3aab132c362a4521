package dev.tend.engine.execute;

import java.lang.management.ManagementFactory;
import java.util.concurrent.TimeUnit;
import jdk.management.VirtualThreadSchedulerMXBean;

/**
 * Keeps virtual threads moving. The JVM never takes a carrier away from one that spins, or that
 * waits in native code, so as few stuck checks as there are processors would stop all the others.
 */
final class CarrierStarvationGuard {
  private static final long PERIOD = TimeUnit.MILLISECONDS.toNanos(250);
  private static final int MOST = 256;

  private volatile boolean probeWaits;
  private long due = Long.MAX_VALUE;
  private boolean progressed;

  /** When {@link #check} must next be called. */
  long nextDue() {
    return due;
  }

  void noteProgress() {
    progressed = true;
  }

  /** Adds carriers if, for a whole period, no job ended and a new thread could not start. */
  void check(long now, boolean busy) {
    if (!busy) {
      due = Long.MAX_VALUE;
    } else if (due == Long.MAX_VALUE) {
      due = now + PERIOD;
    } else if (now >= due) {
      if (probeWaits && !progressed) {
        Pool.grow();
      }
      due = now + PERIOD;
      progressed = false;
      probeWaits = true;
      Thread.startVirtualThread(() -> probeWaits = false);
    }
  }

  /** Loaded only when needed. */
  private static final class Pool {
    static void grow() {
      var pool = ManagementFactory.getPlatformMXBean(VirtualThreadSchedulerMXBean.class);
      pool.setParallelism(Math.max(pool.getParallelism(), MOST));
      // The pool starts carriers only for work that lands in an empty queue, and ours is not empty.
      // Another thread may be given another queue.
      Thread.ofPlatform().daemon().start(() -> Thread.startVirtualThread(() -> {}));
    }
  }
}
