package dev.tend.engine.schedule;

/** The rate limit of one resource's checks, kept as the time at which the bucket is full again. */
final class TokenBucket {
  private final double perSecond;
  private final int burst;
  private final long interval;
  private final long slack;
  private long fullAt;

  TokenBucket(double perSecond, int burst, long now) {
    this.perSecond = perSecond;
    this.burst = burst;
    interval = TimerQueue.plus(0, (long) (1e9 / perSecond));
    slack = TimerQueue.plus(0, (long) ((double) interval * (burst - 1)));
    fullAt = now;
  }

  boolean hasRate(double otherPerSecond, int otherBurst) {
    return perSecond == otherPerSecond && burst == otherBurst;
  }

  /** When the next token can be had. */
  long availableAt() {
    return fullAt - slack;
  }

  void take(long now) {
    fullAt = Math.max(fullAt, now) + interval;
  }

  void giveBack() {
    fullAt -= interval;
  }
}
