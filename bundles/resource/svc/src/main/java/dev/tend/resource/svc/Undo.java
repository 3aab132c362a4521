package dev.tend.resource.svc;

import static dev.tend.resource.svc.Check.RUNNING;
import static dev.tend.resource.svc.Check.STARTUP;
import static dev.tend.resource.svc.Check.STATE;
import static dev.tend.resource.svc.Check.STOPPED;

import dev.tend.api.Failure;
import dev.tend.api.kind.Context;
import dev.tend.api.kind.Diff;
import dev.tend.api.kind.Finding;
import dev.tend.api.kind.Past;
import dev.tend.service.systemd.Startups;
import dev.tend.service.systemd.Steps;
import dev.tend.service.systemd.Systemd;
import dev.tend.service.systemd.Unit;
import dev.tend.service.systemd.UnitName;

/** Puts back whichever of a unit's state and startup Tend has changed. */
record Undo(Svc.Spec want, Past past, Systemd systemd) {
  Finding finding(Context context) throws Failure, InterruptedException {
    UnitName name = want.unit();
    Unit unit = systemd.units().settled(name, context);
    String found = systemd.startups().of(unit);
    boolean gone = found.equals(Startups.MISSING);
    String state = Steps.recall(past.prior(), STATE).orElse("");
    String startup = Steps.recall(past.prior(), STARTUP).orElse(found);

    Steps steps = new Steps();
    steps.add(() -> systemd.units().update(unit));
    if (state.equals(STOPPED) && !unit.isStopped()) {
      steps.add(Diff.of(STATE, unit.state(), STOPPED), () -> systemd.jobs().stop(name));
    }
    boolean masked = unit.isMasked();
    if (!gone && !isBack(found, startup)) {
      // Enabling a static unit only unmasks it.
      String left = Steps.recall(past.left(), STARTUP).orElse(found);
      boolean onlyUnmasked = left.equals(Check.UNMASKED) && !found.equals("enabled");
      if (!found.equals("static") && !left.equals(found) && !onlyUnmasked) {
        return Finding.spared("%s has been %s since Tend set its startup".formatted(name, found));
      }
      steps.add(Diff.of(STARTUP, found, startup), () -> systemd.startups().restore(name, startup));
      masked = startup.startsWith("masked");
    }
    if (state.equals(RUNNING) && !unit.isRunning() && !gone) {
      if (!masked) {
        steps.add(context.machine().packageLocks()::requireNoTransaction);
        steps.add(Diff.of(STATE, unit.state(), RUNNING), () -> systemd.jobs().start(name));
      } else if (steps.isEmpty()) {
        return Finding.spared(name + " has been masked since Tend stopped it");
      }
    }
    return steps.finding();
  }

  /** A unit that had no file then is as near to that as it gets once it is disabled. */
  private static boolean isBack(String found, String prior) {
    return found.equals(prior) || (prior.equals(Startups.MISSING) && found.equals("disabled"));
  }
}
