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
import dev.tend.service.systemd.Startup;
import dev.tend.service.systemd.Steps;
import dev.tend.service.systemd.Systemd;
import dev.tend.service.systemd.Unit;
import dev.tend.service.systemd.UnitName;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;

/** A timer as it was found, and the changes that lead from there. */
record Timer(
    Cron.Spec want, Context context, Systemd systemd, TimerFile file, Unit unit, String startup) {
  private static final String FILE = "file";
  private static final String STATE = "state";
  private static final String STARTUP = "startup";
  private static final String RUNNING = "running";
  private static final String STOPPED = "stopped";

  static Timer find(Cron.Spec want, Context context) throws IOException, InterruptedException {
    Systemd systemd = context.use(want.bus());
    TimerFile file = TimerFile.read(context.machine().disk(), want.file());
    Unit unit = systemd.units().settled(want.timer().unit(), context);
    return new Timer(want, context, systemd, file, unit, systemd.startups().of(unit));
  }

  Finding check() throws Failure, InterruptedException {
    if (want.state() == Cron.State.ABSENT) {
      return changeTo(Optional.empty(), Startup.DISABLED, false);
    }
    Optional<Bytes> text = Optional.of(TimerText.of(want));
    // One that may elapse for good is started only with its file, or it would fire again and again.
    boolean runs = want.remainafterelapse() || unit.isRunning() || !text.equals(file.content());
    if (runs && !unit.isRunning()) {
      Unit target = systemd.units().find(want.target());
      if (target.isMissing() && !target.isOutdated()) {
        return Finding.unknown(
            "there is no unit %s for the timer to start; add its unit file"
                .formatted(want.target()));
      } else if (text.equals(file.content())) {
        systemd.jobs().requireRested(unit);
      }
    }
    return changeTo(
        text, want.startup() == Cron.AtBoot.ENABLED ? Startup.ENABLED : Startup.DISABLED, runs);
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
    return changeTo(content, enabled ? Startup.ENABLED : Startup.DISABLED, ran);
  }

  private Bytes backup(Past past) throws IOException {
    try (InputStream in =
        past.backup(FILE)
            .orElseThrow(
                () -> new Failure("the ledger has no copy of the earlier " + want.file()))) {
      return Bytes.copyOf(in.readAllBytes());
    }
  }

  private Finding changeTo(Optional<Bytes> content, Startup atBoot, boolean runs) {
    UnitName name = unit.name();
    boolean rewrites = !content.equals(file.content());
    Steps steps = new Steps();
    if (!runs && !unit.isStopped()) {
      steps.add(Diff.of(STATE, unit.state(), STOPPED), () -> systemd.jobs().stop(name));
    }
    // The file says which links there are, so it comes before them and goes after them.
    Diff startupDiff = Diff.of(STARTUP, startup, atBoot);
    Action setStartup = () -> systemd.startups().set(name, atBoot);
    if (atBoot == Startup.DISABLED && !atBoot.isMetBy(startup)) {
      steps.add(startupDiff, setStartup);
    }
    if (rewrites) {
      steps.add(file.diff(content, context), () -> file.write(content));
      steps.add(() -> systemd.units().reload());
    } else if (unit.isOutdated() && content.isPresent()) {
      steps.add(Diff.of("definition", "outdated", "reloaded"), () -> systemd.units().update(unit));
    }
    if (atBoot == Startup.ENABLED && !startup.equals("enabled")) {
      steps.add(startupDiff, setStartup);
    }
    if (runs && !unit.isRunning()) {
      steps.add(Diff.of(STATE, unit.state(), RUNNING), () -> systemd.jobs().start(name));
    } else if (runs && rewrites) {
      steps.add(() -> systemd.jobs().restart(name));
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

  private Change.Verb verb(Optional<Bytes> content) {
    if (content.isPresent() == file.content().isPresent()) {
      return Change.Verb.UPDATE;
    }
    return content.isPresent() ? Change.Verb.CREATE : Change.Verb.REMOVE;
  }
}
