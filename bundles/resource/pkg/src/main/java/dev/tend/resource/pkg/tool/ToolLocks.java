package dev.tend.resource.pkg.tool;

import dev.tend.api.Failure;
import dev.tend.api.Log;
import dev.tend.api.machine.Exit;
import dev.tend.api.machine.PackageLocks;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** The locks that a tool needs. Tend never takes one, since that could make other tools fail. */
public record ToolLocks(PackageLocks machine, List<Path> files) {
  private static final Duration TIMEOUT = Duration.ofMinutes(15);
  private static final int MOST_LOST_RACES = 20;

  /** The kernel sends no event when a lock is given up. */
  private static final Duration POLL_INTERVAL = Duration.ofMillis(100);

  /** Who holds which of them, in words. A holder that waits for Tend is no reason to wait. */
  public Optional<String> reasonToWait() {
    return describeHolder(false);
  }

  private Optional<String> describeHolder(boolean waitsForTend) {
    for (Path file : files) {
      Optional<PackageLocks.Holder> holder = machine.holderOf(file);
      if (holder.isPresent() && holder.get().waitsForTend() == waitsForTend) {
        return Optional.of(holder.get().process() + " holds " + file);
      }
    }
    return Optional.empty();
  }

  /** For the start of an action, which can still go back to waiting. */
  public void requireFree() throws Failure {
    refuseDeadlock();
    Optional<String> reason = reasonToWait();
    if (reason.isPresent()) {
      throw new Failure(reason.get()).checkAgain().untouched();
    }
  }

  private void refuseDeadlock() throws Failure {
    Optional<String> held = describeHolder(true);
    if (held.isPresent()) {
      throw new Failure(
              held.get()
                  + " until Tend has finished; change packages outside maintainer scripts and hooks")
          .untouched();
    }
  }

  /**
   * Runs a tool in the middle of an action, once the locks are free. It is run again if its output
   * says that another process took one first.
   */
  public Exit whenFree(IoTask<Exit> run, Predicate<String> wasLockedOut, Log log)
      throws IOException, InterruptedException {
    for (int lost = 0; ; lost++) {
      awaitFree(log);
      Exit exit = run.run();
      if (exit.succeeded()
          || lost == MOST_LOST_RACES
          || !wasLockedOut.test(exit.output().lossyText())) {
        return exit;
      }
      Thread.sleep(POLL_INTERVAL.multipliedBy(lost));
    }
  }

  private void awaitFree(Log log) throws Failure, InterruptedException {
    refuseDeadlock();
    long began = System.nanoTime();
    Optional<String> reason = reasonToWait();
    reason.ifPresent(it -> log.info("waiting: " + it));
    for (; reason.isPresent(); reason = reasonToWait()) {
      if (System.nanoTime() - began > TIMEOUT.toNanos()) {
        throw new Failure(
                "gave up waiting after %d minutes: %s; let it finish, or end it"
                    .formatted(TIMEOUT.toMinutes(), reason.get()))
            .untouched();
      }
      Thread.sleep(POLL_INTERVAL);
    }
  }
}
