package dev.tend.engine.world.sync;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.engine.LockHolder;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class LockWaitDeadlineTest {
  private static final LockHolder WORKING = holder(false, true);
  private static final LockHolder REBOOTING = holder(false, false);
  private static final LockHolder FAILED = holder(true, true);

  private final LockWaitDeadline patience = new LockWaitDeadline();

  private static LockHolder holder(boolean stuck, boolean connected) {
    return new LockHolder("x", "a", Optional.empty(), "", stuck, connected);
  }

  private Duration endAfterSeeing(int minute, LockHolder... holders) {
    patience.observeHolders(List.of(holders), Duration.ofMinutes(minute).toNanos());
    return Duration.ofNanos(patience.end());
  }

  @Test
  void aPassWaitsWithoutEndWhileAnyHolderIsAtWork() {
    assertThat(endAfterSeeing(0, FAILED, WORKING)).hasNanos(Long.MAX_VALUE);
  }

  @Test
  void aPassOutwaitsARebootButNotAFailureAndCountsFromTheLastNews() {
    assertThat(endAfterSeeing(1, REBOOTING)).hasMinutes(16);
    assertThat(endAfterSeeing(5, REBOOTING)).hasMinutes(16);
    assertThat(endAfterSeeing(7, FAILED)).hasMinutes(8);
  }
}
