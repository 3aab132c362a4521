package dev.tend.service.remote.initiator;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class FleetQuiescenceTest {
  private static final Optional<Duration> LONG_QUIET = Optional.of(Duration.ofDays(1));
  private final AtomicInteger questions = new AtomicInteger();

  /** It has only just converged at each of its first questions, and has been quiet after that. */
  private FleetQuiescence.Participant busyFor(int rounds) {
    return _ -> questions.incrementAndGet() <= rounds ? Optional.of(Duration.ZERO) : LONG_QUIET;
  }

  @Test
  void aLoneRunIsAskedOnce() throws InterruptedException {
    FleetQuiescence.await(List.of(busyFor(9)), Duration.ZERO);

    assertThat(questions).hasValue(1);
  }

  @Test
  void severalRunsAreAskedTwiceEvenIfAllAreQuiet() throws InterruptedException {
    FleetQuiescence.await(List.of(busyFor(0), _ -> LONG_QUIET), Duration.ZERO);

    assertThat(questions).hasValue(2);
  }

  @Test
  void oneBusyRunKeepsTheRoundsGoingAndOneThatHasEndedDoesNot() throws InterruptedException {
    FleetQuiescence.await(
        List.of(busyFor(3), _ -> LONG_QUIET, _ -> Optional.empty()), Duration.ZERO);

    assertThat(questions).hasValue(4);
  }
}
