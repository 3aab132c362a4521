package dev.tend.resource.svc;

import static dev.tend.resource.svc.SvcCheck.RUNNING;
import static dev.tend.resource.svc.SvcCheck.STARTUP;
import static dev.tend.resource.svc.SvcCheck.STATE;
import static dev.tend.resource.svc.SvcCheck.STOPPED;

import dev.tend.api.Failure;
import dev.tend.api.kind.Context;
import dev.tend.api.kind.Diff;
import dev.tend.api.kind.Finding;
import dev.tend.kit.ChangeBuilder;
import dev.tend.kit.PropertyHistory;
import dev.tend.service.systemd.SystemdClient;
import dev.tend.service.systemd.UnitEnablement;
import dev.tend.service.systemd.UnitName;
import dev.tend.service.systemd.UnitStatus;

/** Puts back whichever of a unit's state and startup Tend has changed. */
record SvcUndo(SvcKind.Spec want, PropertyHistory history, SystemdClient systemd) {
  Finding finding(Context context) throws Failure, InterruptedException {
    UnitName name = want.unit();
    UnitStatus unit = systemd.units().findWhenIdle(name, context);
    String found = systemd.enablement().stateOf(unit);
    boolean gone = found.equals(UnitEnablement.MISSING);
    String state = history.prior(STATE).orElse("");
    String startup = history.prior(STARTUP).orElse(found);

    ChangeBuilder change = new ChangeBuilder().waitingForPackages();
    change.add(() -> systemd.units().reloadIfOutdated(unit));
    if (state.equals(STOPPED) && !unit.isStopped()) {
      change.add(Diff.of(STATE, unit.state(), STOPPED), () -> systemd.jobs().stop(name));
    }
    boolean masked = unit.isMasked();
    if (!gone && !isRestored(found, startup)) {
      // Enabling a static unit only unmasks it.
      String left = history.left(STARTUP).orElse(found);
      boolean onlyUnmasked = left.equals(SvcCheck.UNMASKED) && !found.equals("enabled");
      if (!found.equals("static") && !left.equals(found) && !onlyUnmasked) {
        return Finding.spared("%s has been %s since Tend set its startup".formatted(name, found));
      }
      change.add(
          Diff.of(STARTUP, found, startup), () -> systemd.enablement().restore(name, startup));
      masked = startup.startsWith("masked");
    }
    if (state.equals(RUNNING) && !unit.isRunning() && !gone) {
      if (!masked) {
        change.add(context.machine().packageLocks()::requireNoTransaction);
        change.add(Diff.of(STATE, unit.state(), RUNNING), () -> systemd.jobs().start(name));
      } else if (change.isEmpty()) {
        return Finding.spared(name + " has been masked since Tend stopped it");
      }
    }
    return change.finding();
  }

  /** If the unit had no file before the change, disabling it is all that an undo can do. */
  private static boolean isRestored(String found, String prior) {
    return found.equals(prior)
        || (prior.equals(UnitEnablement.MISSING) && found.equals("disabled"));
  }
}
