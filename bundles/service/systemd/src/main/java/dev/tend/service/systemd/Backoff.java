package dev.tend.service.systemd;

import java.time.Duration;

/** Spaces the starts of one unit that keeps stopping. Times are those of System.nanoTime. */
record Backoff(int starts, long last) {
  static final Backoff NONE = new Backoff(0, 0);

  private static final int FREE_STARTS = 3;
  private static final Duration LONGEST = Duration.ofSeconds(32);
  private static final Duration STABLE = Duration.ofSeconds(10);

  Backoff started(long now) {
    return new Backoff(now - last > pause().plus(STABLE).toNanos() ? 1 : starts + 1, now);
  }

  /** Not positive if it may start now. */
  Duration remaining(long now) {
    return starts < FREE_STARTS ? Duration.ZERO : pause().minusNanos(now - last);
  }

  Duration pause() {
    return starts < FREE_STARTS
        ? Duration.ZERO
        : Duration.ofSeconds(
            Math.min(1L << Math.min(starts - FREE_STARTS, 30), LONGEST.toSeconds()));
  }
}
