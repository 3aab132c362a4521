package dev.tend.engine.schedule;

import java.util.concurrent.TimeUnit;

/** Notices that a resource keeps needing repair, and says how long to leave it alone. */
final class FlapDetector {
  static final int REPAIRS = 10;
  private static final long WINDOW = TimeUnit.SECONDS.toNanos(10);
  private static final long FIRST_BACKOFF = TimeUnit.MILLISECONDS.toNanos(250);
  private static final long LONGEST_BACKOFF = TimeUnit.SECONDS.toNanos(60);

  private long since;
  private int repairs;
  private long backoff;

  /** Counts a repair, and returns whether the flapping began with it. */
  boolean repaired(long now) {
    if (repairs > 0 && now - since > WINDOW + backoff) {
      repairs = 0;
      backoff = 0;
    }
    if (repairs == 0) {
      since = now;
    }
    if (backoff == 0 && ++repairs < REPAIRS) {
      return false;
    }
    boolean began = backoff == 0;
    // A person who saves a source now and then, after a burst, must not be made to wait longer.
    boolean driftedAtOnce = now - since <= backoff + WINDOW / REPAIRS;
    since = now;
    backoff = Math.clamp(driftedAtOnce ? 2 * backoff : backoff / 2, FIRST_BACKOFF, LONGEST_BACKOFF);
    return began;
  }

  /** Zero unless it is flapping. */
  long backoff() {
    return backoff;
  }
}
