package dev.tend.service.remote.initiator;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Detects that the runs on several hosts have all converged at the same time. */
final class FleetQuiescence {
  private static final Duration BETWEEN_ROUNDS = Duration.ofMillis(5);

  /** One of the runs. */
  interface Participant {
    /** Waits until it has converged, and gives how long it has been quiet. Empty if it ended. */
    Optional<Duration> awaitQuiet(boolean reload) throws InterruptedException;
  }

  private FleetQuiescence() {}

  /**
   * Waits until all have been quiet together for the given time. One round of questions is not
   * enough, because a run's export may be on its way to another that has already answered. But each
   * run catches up with the World before it answers, so nothing is in flight once all have stayed
   * quiet since the start of the previous round.
   */
  static void await(List<? extends Participant> participants, Duration least)
      throws InterruptedException {
    OptionalLong previous = OptionalLong.empty();
    for (int round = 0; ; round++) {
      long began = System.nanoTime();
      Duration quiet = ask(participants, false).orElse(null);
      if (quiet == null) {
        return;
      }
      boolean settled =
          participants.size() == 1
              || (previous.isPresent()
                  && quiet.toNanos() >= System.nanoTime() - previous.getAsLong());
      if (settled && quiet.compareTo(least) >= 0) {
        return;
      }
      previous = OptionalLong.of(began);
      Thread.sleep(
          Collections.max(
              List.of(least.minus(quiet), BETWEEN_ROUNDS.multipliedBy(Math.min(round, 40)))));
    }
  }

  /** Asks all at once, and gives the shortest answer. */
  static Optional<Duration> ask(List<? extends Participant> participants, boolean reload)
      throws InterruptedException {
    List<Callable<Optional<Duration>>> questions = new ArrayList<>();
    participants.forEach(participant -> questions.add(() -> participant.awaitQuiet(reload)));
    try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      return threads.invokeAll(questions).stream()
          .flatMap(answer -> answer.resultNow().stream())
          .min(Comparator.naturalOrder());
    }
  }
}
