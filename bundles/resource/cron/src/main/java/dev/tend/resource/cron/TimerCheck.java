package dev.tend.resource.cron;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.kind.Action;
import dev.tend.api.kind.Backup;
import dev.tend.api.kind.Change;
import dev.tend.api.kind.Context;
import dev.tend.api.kind.Diff;
import dev.tend.api.kind.Finding;
import dev.tend.api.kind.Past;
import dev.tend.service.systemd.Steps;
import dev.tend.service.systemd.SystemdClient;
import dev.tend.service.systemd.UnitName;
import dev.tend.service.systemd.UnitStartup;
import dev.tend.service.systemd.UnitStatus;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.List;
import java.util.Optional;

/** A timer as it was found, and the changes that lead from there. */
record TimerCheck(
    CronKind.Spec want,
    Context context,
    SystemdClient systemd,
    TimerFile file,
    UnitStatus unit,
    String startup) {
  private static final String FILE = "file";
  private static final String STATE = "state";
  private static final String STARTUP = "startup";
  private static final String RUNNING = "running";
  private static final String STOPPED = "stopped";

  static TimerCheck find(CronKind.Spec want, Context context)
      throws IOException, InterruptedException {
    SystemdClient systemd = context.use(want.bus());
    TimerFile file = TimerFile.read(context.machine().disk(), want.file());
    UnitStatus unit = systemd.units().findWhenIdle(want.timer().unit(), context);
    return new TimerCheck(want, context, systemd, file, unit, systemd.enablement().stateOf(unit));
  }

  Finding check() throws Failure, InterruptedException {
    if (want.state() == CronKind.State.ABSENT) {
      return changeTo(Optional.empty(), UnitStartup.DISABLED, false);
    }
    Optional<Bytes> text = Optional.of(TimerFileFormat.render(want));
    // One that may elapse for good is started only with its file, or it would fire again and again.
    boolean runs = want.remainafterelapse() || unit.isRunning() || !text.equals(file.content());
    if (runs) {
      Optional<String> obstacle =
          new TimerDiagnosis(want, context.machine())
              .reasonItCannotFire(
                  unit, systemd.units().find(want.target()), hasOtherSchedule(text));
      if (obstacle.isPresent()) {
        return Finding.unknown(obstacle.get());
      }
      if (!unit.isRunning() && text.equals(file.content())) {
        systemd.jobs().requireNoBackoff(unit);
      }
    }
    return changeTo(
        text,
        want.startup() == CronKind.AtBoot.ENABLED ? UnitStartup.ENABLED : UnitStartup.DISABLED,
        runs);
  }

  Finding undo(Past past) throws IOException {
    String found = TimerFile.digest(file.content());
    String prior = Steps.recall(past.prior(), FILE).orElse(null);
    if (prior == null) {
      return Finding.inOrder();
    }
    Optional<Bytes> content = file.content();
    if (!found.equals(prior)) {
      if (!Steps.recall(past.left(), FILE).orElse(found).equals(found)) {
        return Finding.spared(want.file() + " is not as Tend left it");
      }
      content = prior.equals(TimerFile.NONE) ? Optional.empty() : Optional.of(backup(past));
    }
    boolean enabled = Steps.recall(past.prior(), STARTUP).orElse(startup).startsWith("enabled");
    boolean ran = Steps.recall(past.prior(), STATE).orElse(STOPPED).equals(RUNNING);
    return changeTo(content, enabled ? UnitStartup.ENABLED : UnitStartup.DISABLED, ran);
  }

  private Bytes backup(Past past) throws IOException {
    try (InputStream in =
        past.backup(FILE)
            .orElseThrow(
                () -> new Failure("the ledger has no copy of the earlier " + want.file()))) {
      return Bytes.copyOf(in.readAllBytes());
    }
  }

  private Finding changeTo(Optional<Bytes> content, UnitStartup atBoot, boolean runs) {
    UnitName name = unit.name();
    boolean rewrites = !content.equals(file.content());
    Steps steps = new Steps();
    boolean restarts = runs && unit.isRunning() && needsFreshStart(content);
    if (!runs && !unit.isStopped()) {
      steps.add(Diff.of(STATE, unit.state(), STOPPED), () -> systemd.jobs().stop(name));
    } else if (restarts) {
      steps.add(() -> systemd.jobs().stop(name));
    }
    if (hasOtherSchedule(content)) {
      steps.add(this::forgetLastEvent);
    }
    boolean startsWithoutSchedule =
        runs && (restarts || !unit.isRunning()) && wouldCatchUp(content);
    if (startsWithoutSchedule) {
      steps.add(() -> startWithoutSchedule(content.orElseThrow()));
    }
    // The file says which links there are, so it comes before them and goes after them.
    Diff startupDiff = Diff.of(STARTUP, startup, atBoot);
    Action setStartup = () -> systemd.enablement().set(name, atBoot);
    if (atBoot == UnitStartup.DISABLED && !atBoot.isMetBy(startup)) {
      steps.add(startupDiff, setStartup);
    }
    if (rewrites) {
      steps.add(file.diff(content, context), () -> file.write(content));
      steps.add(() -> systemd.units().reload());
    } else if (startsWithoutSchedule) {
      steps.add(() -> file.write(content));
      steps.add(() -> systemd.units().reload());
    } else if (unit.isOutdated() && content.isPresent()) {
      steps.add(
          Diff.of("definition", "outdated", "reloaded"),
          () -> systemd.units().reloadIfOutdated(unit));
    }
    if (atBoot == UnitStartup.ENABLED && !startup.equals("enabled")) {
      steps.add(startupDiff, setStartup);
    }
    if (runs && !unit.isRunning()) {
      steps.add(Diff.of(STATE, unit.state(), RUNNING), () -> systemd.jobs().start(name));
    } else if (restarts) {
      steps.add(() -> systemd.jobs().start(name));
    }
    if (steps.isEmpty()) {
      return Finding.inOrder();
    }
    steps.remember(FILE, TimerFile.digest(file.content()), TimerFile.digest(content));
    steps.remember(STARTUP, startup, atBoot.toString());
    steps.remember(STATE, unit.isRunning() ? RUNNING : STOPPED, runs ? RUNNING : STOPPED);
    List<Backup> backups =
        file
            .content()
            .filter(_ -> rewrites || context.isUndoable())
            .map(it -> new Backup(FILE, it.size(), it::stream))
            .stream()
            .toList();
    return steps.change(verb(content)).withBackups(backups);
  }

  private boolean hasOtherSchedule(Optional<Bytes> content) {
    return !TimerFileFormat.scheduleOf(content).equals(TimerFileFormat.scheduleOf(file.content()));
  }

  /**
   * A running timer counts a new calendar event from its last one, and fires at once if that puts
   * it in the past, so it is stopped for the change. With a time that counts from the boot, it is a
   * start that fires at once, so such a timer runs on.
   */
  private boolean needsFreshStart(Optional<Bytes> content) {
    List<String> schedule = TimerFileFormat.scheduleOf(content);
    if (schedule.stream().anyMatch(line -> line.startsWith("OnUnit"))) {
      return hasOtherSchedule(content) && unit.subState().equals("elapsed");
    }
    return hasOtherSchedule(content)
        && schedule.stream().noneMatch(line -> line.matches("On(Boot|Startup)Sec=.*"));
  }

  /**
   * Some versions of systemd count a calendar event from a timer's previous start, and so fire at
   * once for one that has passed since then. Only a persistent timer with its own schedule should.
   */
  private boolean wouldCatchUp(Optional<Bytes> content) {
    List<String> schedule = TimerFileFormat.scheduleOf(content);
    return unit.hasBeenStarted()
        && schedule.stream().anyMatch(line -> line.startsWith("OnCalendar="))
        && (hasOtherSchedule(content) || !schedule.contains("Persistent=true"));
  }

  /** Starts the timer with a schedule that does not fire, so that the real one counts from now. */
  private void startWithoutSchedule(Bytes content) throws IOException, InterruptedException {
    file.write(Optional.of(TimerFileFormat.withScheduleThatNeverFires(content)));
    systemd.units().reload();
    systemd.jobs().start(unit.name());
  }

  /** A persistent timer would catch up on events that its new schedule puts after this stamp. */
  private void forgetLastEvent() throws IOException {
    Files.deleteIfExists(want.bus().timerStampFolder().resolve("stamp-" + unit.name().text()));
  }

  private Change.Verb verb(Optional<Bytes> content) {
    if (content.isPresent() == file.content().isPresent()) {
      return Change.Verb.UPDATE;
    }
    return content.isPresent() ? Change.Verb.CREATE : Change.Verb.REMOVE;
  }
}
