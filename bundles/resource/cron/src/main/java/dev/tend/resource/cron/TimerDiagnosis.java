package dev.tend.resource.cron;

import dev.tend.api.Failure;
import dev.tend.api.machine.Exit;
import dev.tend.api.machine.Machine;
import dev.tend.kit.SystemTool;
import dev.tend.service.systemd.UnitStatus;
import java.util.List;
import java.util.Optional;

/** Finds out whether a timer can start its unit. systemd shows one that cannot as active. */
record TimerDiagnosis(CronKind.Spec want, Machine machine) {
  private static final SystemTool ANALYZE =
      new SystemTool("systemd-analyze", "install the package systemd");

  /** What keeps the timer from ever starting the unit, and the cure. */
  Optional<String> reasonItCannotFire(UnitStatus timer, UnitStatus target, boolean hasNewSchedule)
      throws Failure, InterruptedException {
    if (target.isMissing() && !target.isOutdated()) {
      return Optional.of(
          "there is no unit %s for the timer to start; add its unit file".formatted(want.target()));
    }
    if (target.isMasked()) {
      return Optional.of(
          "the timer cannot start %s, which is masked; unmask it".formatted(want.target()));
    }
    // A time that has passed is in order if it has started the unit.
    if (hasNewSchedule || (timer.subState().equals("elapsed") && !target.hasBeenStarted())) {
      Optional<String> fault = calendarProblem();
      if (fault.isPresent()) {
        return fault;
      }
    }
    if (target.isRunning() && target.subState().equals("exited") && repeats()) {
      return Optional.of(
          "%s stays active after its run, so the timer never starts it again; remove its RemainAfterExit, and stop it"
              .formatted(want.target()));
    }
    return Optional.empty();
  }

  private boolean repeats() throws Failure, InterruptedException {
    CronKind.Trigger trigger = want.trigger();
    return trigger.takesSpan() ? trigger.followsLastRun() : calendarProblem().isEmpty();
  }

  private Optional<String> calendarProblem() throws Failure, InterruptedException {
    if (want.trigger().takesSpan()) {
      return Optional.empty();
    }
    String time = want.time().orElse("").strip();
    Exit exit = machine.processes().run(ANALYZE.command(List.of("calendar", "--", time)));
    if (!exit.succeeded()) {
      return Optional.of(
          "systemd cannot read the time \"%s\"; try it with systemd-analyze calendar"
              .formatted(time));
    }
    return exit.stdout().lossyText().contains("Next elapse: never")
        ? Optional.of(
            "the time \"%s\" never comes again; give another, or state: absent".formatted(time))
        : Optional.empty();
  }
}
