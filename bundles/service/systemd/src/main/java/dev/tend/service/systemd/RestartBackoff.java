package dev.tend.service.systemd;

import java.time.Duration;

/** Delays the starts of one unit that keeps stopping. Times are those of System.nanoTime. */
record RestartBackoff(int starts, long lastStart) {
  static final RestartBackoff NONE = new RestartBackoff(0, 0);

  private static final int FREE_STARTS = 3;
  private static final int MOST_DOUBLINGS = 5;
  private static final Duration STABLE_AFTER = Duration.ofSeconds(10);

  RestartBackoff started(long now) {
    return new RestartBackoff(
        now - lastStart > delay().plus(STABLE_AFTER).toNanos() ? 1 : starts + 1, now);
  }

  /** The time until the unit may start. It is zero or negative if it may start now. */
  Duration remaining(long now) {
    return starts < FREE_STARTS ? Duration.ZERO : delay().minusNanos(now - lastStart);
  }

  Duration delay() {
    long seconds = starts < FREE_STARTS ? 0 : 1L << Math.min(starts - FREE_STARTS, MOST_DOUBLINGS);
    return Duration.ofSeconds(seconds);
  }
}
