package dev.tend.worldlink;

import dev.tend.api.Failure;
import dev.tend.api.machine.Command;
import dev.tend.api.machine.Processes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Asks systemd whether the machine is going down. A reboot command returns before it does. */
record ShutdownProbe(Processes processes) {
  private static final Path SYSTEMD = Path.of("/run/systemd/system");

  /** logind keeps this file from {@code shutdown -r +5} until the shutdown or its cancellation. */
  private static final Path SCHEDULE = Path.of("/run/systemd/shutdown/scheduled");

  /** True while logind waits for programs that delay a shutdown, before systemd knows of it. */
  private static final List<String> ASK_LOGIND =
      List.of(
          "busctl",
          "--auto-start=no",
          "get-property",
          "org.freedesktop.login1",
          "/org/freedesktop/login1",
          "org.freedesktop.login1.Manager",
          "PreparingForShutdown");

  private static final List<String> ASK_SYSTEMD = List.of("systemctl", "is-system-running");
  private static final Duration TIMEOUT = Duration.ofSeconds(3);

  /** Whether a shutdown has begun, or has been scheduled since this time. */
  boolean isGoingDown(Instant since) throws InterruptedException {
    // A shutdown goes through these stages in order, so it cannot be missed between two checks.
    return Files.isDirectory(SYSTEMD)
        && (wasScheduled(since)
            || answers(ASK_LOGIND, "b true")
            || answers(ASK_SYSTEMD, "stopping"));
  }

  private static boolean wasScheduled(Instant since) {
    try {
      return !Files.getLastModifiedTime(SCHEDULE).toInstant().isBefore(since);
    } catch (IOException none) {
      return false;
    }
  }

  private boolean answers(List<String> question, String answer) throws InterruptedException {
    try {
      Command command = Command.of(question).withTimeout(TIMEOUT);
      return processes.run(command).stdout().lossyText().strip().equals(answer);
    } catch (Failure notInstalled) {
      return false;
    }
  }
}
