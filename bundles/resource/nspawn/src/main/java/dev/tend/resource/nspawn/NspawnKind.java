package dev.tend.resource.nspawn;

import dev.tend.api.Failure;
import dev.tend.api.kind.Context;
import dev.tend.api.kind.Default;
import dev.tend.api.kind.DefaultsToName;
import dev.tend.api.kind.Diff;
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
import dev.tend.service.systemd.Bus;
import dev.tend.service.systemd.Steps;
import dev.tend.service.systemd.SystemdClient;
import dev.tend.service.systemd.SystemdDaemon;
import dev.tend.service.systemd.UnitName;
import dev.tend.service.systemd.UnitStatus;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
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
    STOPPED;

    String word() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** The fields. */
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
    return changeTo(want.state(), want, context);
  }

  @Override
  public Finding undo(Spec want, Past past, Context context) throws Failure, InterruptedException {
    String prior = Steps.recall(past.prior(), STATE).orElse("");
    if (prior.equals(State.STOPPED.word())) {
      return changeTo(State.STOPPED, want, context);
    }
    return prior.equals(State.RUNNING.word()) && hasImage(want, context.use(Bus.SYSTEM))
        ? changeTo(State.RUNNING, want, context)
        : Finding.inOrder();
  }

  private static Finding changeTo(State wanted, Spec want, Context context)
      throws Failure, InterruptedException {
    SystemdClient systemd = context.use(Bus.SYSTEM);
    UnitStatus unit = systemd.units().findWhenIdle(want.unit(), context);
    if (unit.isMissing()) {
      return Finding.unknown(
          "systemd-nspawn is not installed; install the package systemd-container");
    }
    State found = isRegistered(want, systemd) ? State.RUNNING : State.STOPPED;
    if (found == wanted) {
      return Finding.inOrder();
    }
    Steps steps = new Steps();
    Diff diff = Diff.of(STATE, found.word(), wanted.word());
    steps.remember(STATE, found.word(), wanted.word());
    if (wanted == State.STOPPED) {
      steps.add(diff, () -> stop(want, unit, systemd));
    } else if (hasImage(want, systemd)) {
      systemd.jobs().requireNoBackoff(unit);
      steps.add(() -> systemd.units().reloadIfOutdated(unit));
      // The unit outlives its machine for a moment, in which a plain start would do nothing.
      steps.add(diff, () -> systemd.jobs().stopAndStart(want.unit()));
    } else {
      return Finding.unknown(
          "there is no image %s; put one in /var/lib/machines".formatted(want.machine()));
    }
    return steps.finding();
  }

  /** Its unit shuts it down in good order. One that was started by hand has only machined. */
  private static void stop(Spec want, UnitStatus unit, SystemdClient systemd)
      throws Failure, InterruptedException {
    if (unit.isStopped()) {
      var _ = systemd.call(SystemdDaemon.MACHINED, "TerminateMachine", want.machine());
    } else {
      systemd.jobs().stop(want.unit());
    }
    long start = System.nanoTime();
    while (isRegistered(want, systemd)) {
      if (System.nanoTime() - start > STOP_TIMEOUT.toNanos()) {
        throw new Failure("it is still running; see machinectl status " + want.machine());
      }
      Thread.sleep(POLL_INTERVAL);
    }
  }

  private static boolean isRegistered(Spec want, SystemdClient systemd)
      throws Failure, InterruptedException {
    return systemd.call(SystemdDaemon.MACHINED, "GetMachine", want.machine());
  }

  private static boolean hasImage(Spec want, SystemdClient systemd)
      throws Failure, InterruptedException {
    return systemd.call(SystemdDaemon.MACHINED, "GetImage", want.machine());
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
