package dev.tend.resource.svc;

import dev.tend.api.Failure;
import dev.tend.api.kind.Cause;
import dev.tend.api.kind.Change;
import dev.tend.api.kind.Context;
import dev.tend.api.kind.Diff;
import dev.tend.api.kind.Finding;
import dev.tend.api.kind.Planning;
import dev.tend.api.machine.PackageLocks;
import dev.tend.kit.ChangeBuilder;
import dev.tend.resource.svc.SvcKind.OnRefresh;
import dev.tend.resource.svc.SvcKind.State;
import dev.tend.service.systemd.SystemdClient;
import dev.tend.service.systemd.UnitName;
import dev.tend.service.systemd.UnitStartup;
import dev.tend.service.systemd.UnitStatus;
import java.time.Duration;
import java.util.Optional;

/** Compares a unit with its fields. */
record SvcCheck(SvcKind.Spec want, Context context, SystemdClient systemd) {
  static final String STATE = "state";
  static final String STARTUP = "startup";
  static final String RUNNING = "running";
  static final String STOPPED = "stopped";

  /** Stands for whichever startup the unit will have once it is unmasked. */
  static final String UNMASKED = "unmasked";

  Finding finding() throws Failure, InterruptedException {
    UnitName name = want.unit();
    // A stop need not wait for a start to end.
    UnitStatus unit =
        want.is(State.STOPPED)
            ? systemd.units().find(name)
            : systemd.units().findWhenIdle(name, context);
    if (unit.isMissing() && !unit.isOutdated()) {
      if (want.state().isEmpty() && want.startup().isEmpty()) {
        return Finding.spared("there is no unit " + name + " to refresh");
      } else if (!want.isOff()) {
        return unusable("there is no unit " + name + "; install its package or its unit file");
      } else if (unit.isStopped()
          && !want.is(UnitStartup.MASKED)
          && context.planning().filter(Planning::followsChange).isPresent()) {
        return Finding.unknown("an earlier change may bring the unit " + name);
      }
    } else if (unit.isMasked()
        && want.is(State.RUNNING)
        && !unit.isRunning()
        && !want.is(UnitStartup.ENABLED)
        && !want.unmask()) {
      return unusable(name + " is masked; unmask it, or add startup: enabled");
    }

    ChangeBuilder change = new ChangeBuilder().waitingForPackages();
    change.add(() -> systemd.units().reloadIfOutdated(unit));
    if (unit.isOutdated()) {
      change.add(Diff.of("definition", "outdated", "reloaded"));
    }
    // The stop comes before the startup, because a masked unit has lost its stop commands.
    if (want.is(State.STOPPED) && !unit.isStopped()) {
      change.add(Diff.of(STATE, unit.state(), STOPPED), () -> systemd.jobs().stop(name));
      change.remember(STATE, RUNNING, STOPPED);
    }
    boolean starts = want.is(State.RUNNING) && !unit.isRunning() && !isBetweenRuns(unit);
    if (starts && unit.isMasked() && !want.is(UnitStartup.ENABLED)) {
      addUnmasking(change, unit);
    } else if (want.startup().isPresent()) {
      addStartup(change, unit, want.startup().get());
    }
    if (starts) {
      Optional<String> transaction = packageLocks().openTransaction();
      if (transaction.isPresent()) {
        return Finding.waiting(transaction.get());
      }
      systemd.jobs().requireNoBackoff(unit);
      // The steps before a start can take seconds, in which a package transaction may begin.
      change.add(packageLocks()::requireNoTransaction);
      change.add(Diff.of(STATE, unit.state(), RUNNING), this::start);
      change.remember(STATE, STOPPED, RUNNING);
    } else if (context.cause() == Cause.REFRESH && unit.isRunning() && !want.is(State.STOPPED)) {
      return withRefresh(change, unit);
    }
    return change.finding();
  }

  /** In the middle of its package's installation, a unit may be missing or masked. */
  private Finding unusable(String reason) {
    return packageLocks().openTransaction().map(Finding::waiting).orElse(Finding.unknown(reason));
  }

  private PackageLocks packageLocks() {
    return context.machine().packageLocks();
  }

  /** With rerun_after, the end of a run wakes the resource, but must not start the next run. */
  private boolean isBetweenRuns(UnitStatus unit) {
    return want.rerunAfter().isPresent()
        && (context.cause() == Cause.EVENT || context.cause() == Cause.RECHECK)
        && systemd.jobs().isBetweenRuns(unit);
  }

  private void start() throws Failure, InterruptedException {
    if (want.rerunAfter().isPresent()) {
      systemd.jobs().startOrRun(want.unit(), Duration.ofSeconds(want.rerunAfter().get()));
    } else {
      systemd.jobs().start(want.unit());
    }
  }

  private void addUnmasking(ChangeBuilder change, UnitStatus unit)
      throws Failure, InterruptedException {
    String found = systemd.enablement().stateOf(unit);
    change.remember(STARTUP, found, want.startup().map(UnitStartup::toString).orElse(UNMASKED));
    change.add(
        Diff.of(STARTUP, found, UNMASKED),
        () -> {
          systemd.enablement().unmask(want.unit());
          if (want.startup().isPresent()) {
            systemd.enablement().set(want.unit(), want.startup().get());
          }
        });
  }

  private void addStartup(ChangeBuilder change, UnitStatus unit, UnitStartup wanted)
      throws Failure, InterruptedException {
    String found = systemd.enablement().stateOf(unit);
    // An init script that systemd has yet to read may turn out to be enabled.
    boolean unread = unit.isMissing() && unit.isOutdated();
    if (!wanted.isMetBy(found) || unread) {
      change.add(
          Diff.of(STARTUP, found, wanted), () -> systemd.enablement().set(want.unit(), wanted));
      change.remember(STARTUP, found, wanted.toString());
    }
  }

  private Change withRefresh(ChangeBuilder change, UnitStatus unit) {
    boolean alone = change.isEmpty();
    change.add(packageLocks()::requireNoTransaction);
    if (want.onRefresh().orElseGet(() -> defaultRefreshFor(unit)) == OnRefresh.RELOAD) {
      change.add(Diff.of(STATE, RUNNING, "reloaded"), () -> systemd.jobs().reload(want.unit()));
    } else {
      change.add(Diff.of(STATE, RUNNING, "restarted"), () -> systemd.jobs().restart(want.unit()));
    }
    return alone ? change.change(Change.Verb.REFRESH).always() : change.change(Change.Verb.UPDATE);
  }

  private OnRefresh defaultRefreshFor(UnitStatus unit) {
    return unit.canReload() && !systemd.units().changedSinceStart(unit) && !filesWouldChange()
        ? OnRefresh.RELOAD
        : OnRefresh.RESTART;
  }

  private boolean filesWouldChange() {
    return context
        .planning()
        .filter(plan -> want.files().stream().anyMatch(plan::changes))
        .isPresent();
  }
}
