package dev.tend.engine.world.sync;

import dev.tend.engine.LockHolder;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * How long a single pass waits for one lock. It waits for as long as a holder is at work, but a
 * holder that has failed or gone may keep the lock for days.
 */
final class LockWaitDeadline {
  private static final long WITH_A_STUCK_HOLDER = TimeUnit.MINUTES.toNanos(1);

  /** Long enough for a reboot. */
  private static final long WITH_AN_ABSENT_HOLDER = TimeUnit.MINUTES.toNanos(15);

  private List<LockHolder> holders = List.of();
  private long since;

  /** Any change among the holders begins the wait anew. */
  void observeHolders(List<LockHolder> present, long now) {
    if (!present.equals(holders)) {
      holders = present;
      since = now;
    }
  }

  /** When to give up, or {@link Long#MAX_VALUE}. */
  long end() {
    if (holders.isEmpty() || holders.stream().anyMatch(it -> it.connected() && !it.stuck())) {
      return Long.MAX_VALUE;
    }
    boolean stuck = holders.stream().allMatch(LockHolder::stuck);
    return since + (stuck ? WITH_A_STUCK_HOLDER : WITH_AN_ABSENT_HOLDER);
  }
}
