package dev.tend.resource.pkg.tool;

import dev.tend.api.Failure;
import dev.tend.api.Log;
import dev.tend.api.machine.Command;
import dev.tend.api.machine.Exit;
import dev.tend.api.machine.Machine;
import dev.tend.api.machine.PackageLocks;
import dev.tend.kit.SystemTool;
import dev.tend.kit.process.DetachedProcess;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Waits for a package tool's lock files, and runs the tool once they are free. Tend never acquires
 * them itself, since that could make other tools fail.
 *
 * @param wasLockedOut tells from the tool's output that another process acquired a lock first
 */
public record ToolLocks(Machine machine, List<Path> files, Predicate<String> wasLockedOut) {
  private static final Duration TIMEOUT = Duration.ofMinutes(15);
  private static final int MOST_LOST_RACES = 20;

  /** The kernel sends no event when a lock is released. */
  private static final Duration POLL_INTERVAL = Duration.ofMillis(100);

  /** Names a lock and its holder. A holder that itself waits for Tend does not count. */
  public Optional<String> reasonToWait() {
    return describeHolder(false);
  }

  private Optional<String> describeHolder(boolean waitsForTend) {
    for (Path file : files) {
      Optional<PackageLocks.Holder> holder = machine.packageLocks().holderOf(file);
      if (holder.isPresent() && holder.get().waitsForTend() == waitsForTend) {
        return Optional.of(holder.get().process() + " holds " + file);
      }
    }
    return Optional.empty();
  }

  /** For the start of an action: if a lock is taken, the resource is checked again and waits. */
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
      String cure = "change packages outside maintainer scripts and hooks";
      throw new Failure(held.get() + " until Tend has finished; " + cure).untouched();
    }
  }

  /** For work that unpacks nothing, and so may be interrupted. Fails unless the run succeeds. */
  void run(SystemTool tool, Command command, Log log) throws IOException, InterruptedException {
    ToolOutput.requireSuccess(tool, whenFree(() -> machine.processes().run(command), log));
  }

  /** For work that changes packages, which neither a timeout nor a forced stop may end. */
  Exit runDetached(Command command, Log log) throws IOException, InterruptedException {
    Command inRoot = command.withFolder(Path.of("/"));
    return whenFree(() -> DetachedProcess.run(inRoot, log, "break packages"), log);
  }

  private Exit whenFree(IoTask<Exit> run, Log log) throws IOException, InterruptedException {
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
