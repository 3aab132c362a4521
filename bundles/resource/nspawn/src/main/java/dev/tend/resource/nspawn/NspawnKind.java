package dev.tend.resource.nspawn;

import static dev.tend.service.systemd.SystemdDaemon.MACHINED;

import dev.tend.api.Failure;
import dev.tend.api.kind.Context;
import dev.tend.api.kind.Default;
import dev.tend.api.kind.DefaultsToName;
import dev.tend.api.kind.Doc;
import dev.tend.api.kind.Finding;
import dev.tend.api.kind.Identity;
import dev.tend.api.kind.Kind;
import dev.tend.api.kind.Objections;
import dev.tend.api.kind.Past;
import dev.tend.api.kind.Provider;
import dev.tend.api.kind.Recheck;
import dev.tend.api.kind.Resource;
import dev.tend.api.kind.Uid;
import dev.tend.api.kind.Uids;
import dev.tend.api.kind.Watches;
import dev.tend.kit.ChangeBuilder;
import dev.tend.kit.PropertyHistory;
import dev.tend.service.systemd.Bus;
import dev.tend.service.systemd.SystemdClient;
import dev.tend.service.systemd.UnitName;
import dev.tend.service.systemd.UnitStatus;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import org.osgi.service.component.annotations.Component;

/** A container of systemd-nspawn, as machined knows it. */
@Component
@Kind("nspawn")
public final class NspawnKind implements Resource<NspawnKind.Spec> {
  private static final String STATE = "state";
  private static final Pattern VALID =
      Pattern.compile("(?=.{1,64}$)[A-Za-z0-9][A-Za-z0-9-]*(\\.[A-Za-z0-9-]+)*");
  private static final Duration STOP_TIMEOUT = Duration.ofSeconds(90);
  private static final Duration POLL_INTERVAL = Duration.ofMillis(20);

  /** Whether a container runs. */
  public enum State {
    RUNNING,
    STOPPED
  }

  @Doc("A container that systemd-nspawn boots from an image in /var/lib/machines.")
  public record Spec(
      @Identity @DefaultsToName @Doc("The name of the image, and of the machine.") String machine,
      @Default("running") @Doc("Whether it runs.") State state) {

    UnitName unit() {
      return new UnitName("systemd-nspawn@" + machine + ".service");
    }
  }

  @Override
  public void validate(Spec want, Objections objections) {
    if (!VALID.matcher(want.machine()).matches()) {
      objections.reject(
          "machine", "a machine's name has up to 64 letters, digits, hyphens and dots");
    }
  }

  @Override
  public Finding check(Spec want, Context context) throws Failure, InterruptedException {
    return changeTo(want.state() == State.RUNNING, want, context);
  }

  @Override
  public Finding undo(Spec want, Past past, Context context) throws Failure, InterruptedException {
    String prior = new PropertyHistory(past).prior(STATE).orElse("");
    boolean starts =
        prior.equals("running")
            && context.use(Bus.SYSTEM).call(MACHINED, "GetImage", want.machine());
    return starts || prior.equals("stopped") ? changeTo(starts, want, context) : Finding.inOrder();
  }

  private static Finding changeTo(boolean runs, Spec want, Context context)
      throws Failure, InterruptedException {
    SystemdClient systemd = context.use(Bus.SYSTEM);
    UnitStatus unit = systemd.units().findWhenIdle(want.unit(), context);
    if (unit.isMissing()) {
      return Finding.unknown(
          "systemd-nspawn is not installed; install the package systemd-container");
    }
    boolean isRunning = systemd.call(MACHINED, "GetMachine", want.machine());
    if (isRunning == runs) {
      return Finding.inOrder();
    }
    ChangeBuilder change = new ChangeBuilder().waitingForPackages();
    if (!runs) {
      change.compare(STATE, "running", "stopped", () -> stop(want, unit, systemd));
    } else if (systemd.call(MACHINED, "GetImage", want.machine())) {
      systemd.jobs().requireNoBackoff(unit);
      change.add(() -> systemd.units().reloadIfOutdated(unit));
      // The unit outlives its machine for a moment, in which a plain start would do nothing.
      change.compare(STATE, "stopped", "running", () -> systemd.jobs().stopAndStart(want.unit()));
    } else {
      return Finding.unknown(
          "there is no image %s; put one in /var/lib/machines".formatted(want.machine()));
    }
    return change.finding();
  }

  /** Stopping the unit shuts the machine down cleanly. One that was started by hand has no unit. */
  private static void stop(Spec want, UnitStatus unit, SystemdClient systemd)
      throws Failure, InterruptedException {
    if (unit.isStopped()) {
      var _ = systemd.call(MACHINED, "TerminateMachine", want.machine());
    } else {
      systemd.jobs().stop(want.unit());
    }
    long start = System.nanoTime();
    while (systemd.call(MACHINED, "GetMachine", want.machine())) {
      if (System.nanoTime() - start > STOP_TIMEOUT.toNanos()) {
        throw new Failure("it is still running; see machinectl status " + want.machine());
      }
      Thread.sleep(POLL_INTERVAL);
    }
  }

  @Override
  public void watch(Spec want, Watches watches) throws IOException, InterruptedException {
    SystemdClient systemd = watches.use(Bus.SYSTEM);
    watches.add(systemd.watchMachine(want.machine(), watches.signal()));
    watches.add(systemd.watch(want.unit(), watches.signal()));
  }

  @Override
  public List<Provider<?>> providers(Spec want) {
    return List.of(Bus.SYSTEM);
  }

  @Override
  public Uids uids(Spec want) {
    Uids uids =
        Uids.NONE
            .rechecked(Recheck.AFTER_ANY_CHANGE)
            .owns(new Uid("machine", want.machine()))
            .needs(Uid.path(Path.of("/var/lib/machines/" + want.machine())))
            .needs(Uid.path(Path.of("/etc/systemd/nspawn/" + want.machine() + ".nspawn")))
            .needs(Uid.pkg("systemd-container"));
    return want.state() == State.STOPPED ? uids.absent() : uids;
  }
}
