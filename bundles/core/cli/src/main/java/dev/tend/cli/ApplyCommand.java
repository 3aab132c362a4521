package dev.tend.cli;

import dev.tend.api.Failure;
import dev.tend.api.Subscription;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Value;
import dev.tend.cli.show.Console;
import dev.tend.cli.show.Json;
import dev.tend.cli.show.Narrator;
import dev.tend.cli.show.Pictures;
import dev.tend.cli.show.Readiness;
import dev.tend.cli.show.Tally;
import dev.tend.engine.Input;
import dev.tend.engine.Observer;
import dev.tend.engine.Run;
import dev.tend.engine.Settings;
import dev.tend.engine.Status;
import dev.tend.host.Deployer;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** {@code apply}, and {@code run}, which is the same but stays. */
final class ApplyCommand {
  private static final List<String> LAYOUTS = List.of("dot", "neato", "twopi", "circo", "fdp");

  private final Invocation invocation;
  private final Arguments arguments;
  private final Console console;
  private final boolean stays;

  ApplyCommand(Invocation invocation) {
    this.invocation = invocation;
    arguments = invocation.arguments();
    console = invocation.console();
    stays = arguments.command() == Command.RUN;
  }

  int run() throws IOException, InvalidGraphException, InterruptedException {
    Preparation preparation = preparation();
    boolean json = arguments.has(Flag.JSON);
    String layout = arguments.choice(Flag.GRAPHVIZ_FILTER, LAYOUTS);
    Pictures pictures = new Pictures(arguments.path(Flag.GRAPHVIZ), layout, console);
    Narrator.Style style = new Narrator.Style(stays, json, arguments.has(Flag.VERBOSE));
    Narrator narrator = new Narrator(console, style, pictures);
    try (PrefixChoice prefix = PrefixChoice.of(arguments, console)) {
      Optional<String> manager = arguments.variable(Readiness.VARIABLE).filter(_ -> stays);
      Run run =
          preparation.prepare(
              settings(prefix.path()),
              manager.isPresent() ? new Readiness(manager.get(), narrator) : narrator);
      if (stays) {
        console.stampLines();
        console.log(Version.text() + ", prefix " + prefix.path());
      }
      Stopper stopper = new Stopper(run, console);
      invocation.signals().listen(stopper);
      Status status;
      Deployer.Use use = stays ? Deployer.Use.FOLLOW : Deployer.Use.KEEP;
      try (Subscription _ =
              stays ? Reception.open(invocation, run.control(), prefix.path()) : null;
          Subscription _ =
              arguments.savedPlan().isPresent()
                  ? null
                  : DeployedPlugins.open(invocation, prefix.path(), use)) {
        status = run.execute();
      }
      pictures.finish();
      RemovalFlags.explainIdleDestroy(arguments, status, console);
      narrator.conclude(status);
      if (json) {
        console.result(Json.ofRun(status, arguments.has(Flag.NOOP)));
      }
      return stays && stopper.wasSignalled()
          ? 0
          : exitStatus(arguments, status, /* changesExports= */ false);
    }
  }

  /** Gets a graph or a saved plan ready. */
  private interface Preparation {
    Run prepare(Settings settings, Observer observer)
        throws IOException, InvalidGraphException, InterruptedException;
  }

  private Preparation preparation() throws Failure {
    if (stays || arguments.savedPlan().isEmpty()) {
      Input input = arguments.input();
      return (settings, observer) -> invocation.engine().prepare(input, settings, observer);
    }
    Set<Flag> settled = EnumSet.range(Flag.YAML, Flag.HOSTNAME);
    settled.addAll(WorldFlags.ALL);
    settled.addAll(
        Set.of(
            Flag.TMP_PREFIX, Flag.ALLOW_TMP_PREFIX, Flag.ADOPT, Flag.MAX_REMOVALS, Flag.DESTROY));
    for (Flag flag : settled) {
      if (arguments.has(flag)) {
        throw new Failure(
            flag.longName() + " cannot change a saved plan; leave it out, or plan again");
      }
    }
    Value.Mapping plan = PlanFile.read(arguments.savedPlan().get());
    return (settings, observer) -> {
      // The secrets are read again at once, perhaps through a deployed GAPI.
      DeployedPlugins.read(invocation);
      return invocation.engine().prepareSaved(plan, settings, observer);
    };
  }

  private Settings settings(Path prefix) throws Failure {
    Settings.Mode mode = Settings.Mode.ONCE;
    if (stays) {
      boolean fixed = arguments.has(Flag.NO_WATCH) || arguments.has(Flag.NO_CONFIG_WATCH);
      mode = fixed ? Settings.Mode.REPAIR : Settings.Mode.FOLLOW;
    }
    int quiet = stays ? arguments.number(Flag.CONVERGED_TIMEOUT, -1, -1) : -1;
    int longest = arguments.number(Flag.MAX_RUNTIME, 0, 0);
    Settings settings =
        Settings.of(prefix, mode)
            .withWorld(new WorldFlags(arguments).choice())
            .withFollowsExports(
                stays && !arguments.has(Flag.NO_WATCH) && !arguments.has(Flag.NO_STREAM_WATCH))
            .withRemovals(RemovalFlags.of(arguments))
            .withNoop(arguments.has(Flag.NOOP))
            .withSemaphore(arguments.number(Flag.SEMA, -1, -1));
    if (quiet >= 0) {
      settings = settings.withConvergedTimeout(Duration.ofSeconds(quiet));
    }
    return longest == 0 ? settings : settings.withMaxRuntime(Duration.ofSeconds(longest));
  }

  static int exitStatus(Arguments arguments, Status status, boolean changesExports) {
    if (!arguments.has(Flag.DETAILED_EXITCODES) || status.error().isPresent()) {
      return status.healthy() ? 0 : 1;
    }
    return ((changesExports || Tally.of(status).anyChanged()) ? 2 : 0) + (status.healthy() ? 0 : 4);
  }
}
