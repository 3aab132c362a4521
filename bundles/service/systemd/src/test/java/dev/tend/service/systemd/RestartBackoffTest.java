package dev.tend.service.systemd;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class RestartBackoffTest {
  private static final long SECOND = Duration.ofSeconds(1).toNanos();

  @Test
  void pausesDoubleAfterThreeStartsUpToALimit() {
    RestartBackoff backoff = RestartBackoff.NONE;
    List<Long> pauses = new ArrayList<>();
    long now = -500 * SECOND;
    for (int i = 0; i < 10; i++) {
      backoff = backoff.started(now);
      pauses.add(backoff.remaining(now).toSeconds());
      now += backoff.delay().toNanos();
    }
    assertThat(pauses).containsExactly(0L, 0L, 1L, 2L, 4L, 8L, 16L, 32L, 32L, 32L);
  }

  @Test
  void aUnitThatStayedUpBeginsAnew() {
    assertThat(new RestartBackoff(9, 0).started(60 * SECOND).delay()).isZero();
  }
}
