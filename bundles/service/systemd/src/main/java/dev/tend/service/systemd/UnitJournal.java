package dev.tend.service.systemd;

import dev.tend.api.Failure;
import dev.tend.api.machine.Exit;
import dev.tend.api.machine.Machine;
import dev.tend.kit.SystemTool;
import java.time.Duration;
import java.util.List;

/** Adds what a unit last logged to a failure. */
record UnitJournal(Bus bus, Machine machine) {
  private static final SystemTool JOURNALCTL =
      new SystemTool("journalctl", "install the package systemd");
  private static final Duration TIMEOUT = Duration.ofSeconds(5);

  Failure failure(UnitName unit, String message) throws InterruptedException {
    String option = (bus == Bus.SYSTEM ? "--unit=" : "--user-unit=") + unit;
    try {
      // The unit's last lines may not have reached the journal yet.
      var _ = run(List.of("--sync"));
      Exit exit = run(List.of(option, "--boot", "--lines=10", "--output=cat", "--quiet"));
      return new Failure(message, exit.succeeded() ? exit.tail() : "");
    } catch (Failure _) {
      return new Failure(message);
    }
  }

  private Exit run(List<String> arguments) throws Failure, InterruptedException {
    return machine.processes().run(JOURNALCTL.command(arguments).withTimeout(TIMEOUT));
  }
}
