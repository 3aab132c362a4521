package dev.tend.cli.command;

import dev.tend.api.Failure;
import dev.tend.api.Subscription;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Value;
import dev.tend.cli.Version;
import dev.tend.cli.arguments.Command;
import dev.tend.cli.arguments.Flag;
import dev.tend.cli.arguments.ParsedArguments;
import dev.tend.cli.report.CompositeObserver;
import dev.tend.cli.report.GraphPictureWriter;
import dev.tend.cli.report.RunReporter;
import dev.tend.cli.report.SystemdNotifier;
import dev.tend.cli.settings.PrefixChoice;
import dev.tend.cli.settings.RemoteFlags;
import dev.tend.cli.settings.RemovalFlags;
import dev.tend.cli.settings.RunFlags;
import dev.tend.cli.settings.WorldFlags;
import dev.tend.control.output.Console;
import dev.tend.control.socket.ControlClient;
import dev.tend.control.spi.RemoteFleet;
import dev.tend.control.spi.RemoteService;
import dev.tend.control.spi.RolloutRequest;
import dev.tend.control.view.HostStatus;
import dev.tend.control.view.JsonViews;
import dev.tend.control.view.RemoteHostsView;
import dev.tend.engine.Input;
import dev.tend.engine.Observer;
import dev.tend.engine.Settings;
import dev.tend.engine.Status;
import dev.tend.engine.inner.InnerRun;
import dev.tend.engine.input.InputGuard;
import dev.tend.host.Deployer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * {@code apply}, and {@code run}, which is the same but stays. With {@code --remote} it also serves
 * {@code plan}: this end then only keeps the World open.
 */
public final class ApplyCommand {
  private static final List<String> LAYOUTS = List.of("dot", "neato", "twopi", "circo", "fdp");

  private final CommandInvocation invocation;
  private final ParsedArguments arguments;
  private final Console console;
  private final boolean stays;
  private final boolean plans;
  private final boolean json;

  /** Whether this machine's own resources are worth telling of. */
  private final boolean own;

  private final CompositeObserver observers = new CompositeObserver();
  private volatile boolean signalled;

  public ApplyCommand(CommandInvocation invocation) {
    this.invocation = invocation;
    arguments = invocation.arguments();
    console = invocation.console();
    stays = arguments.command() == Command.RUN;
    plans = arguments.command() == Command.PLAN;
    json = arguments.asksForJson();
    own = arguments.namesGraph() || !arguments.has(Flag.REMOTE);
  }

  public int run() throws IOException, InvalidGraphException, InterruptedException {
    RemoteFlags.requireRemoteFor(arguments);
    Preparation preparation = preparation();
    console.writeInBackground(() -> signalled, stays);
    String layout = arguments.choice(Flag.GRAPHVIZ_FILTER, LAYOUTS);
    GraphPictureWriter pictures =
        new GraphPictureWriter(arguments.path(Flag.GRAPHVIZ), layout, console);
    boolean verbose = arguments.has(Flag.VERBOSE);
    RunReporter reporter =
        new RunReporter(console, new RunReporter.Style(stays, json, verbose), pictures);
    observers.add(own ? reporter : RunReporter.ofLog(console, verbose));
    Optional<String> manager = arguments.variable(SystemdNotifier.VARIABLE);
    if (stays && manager.isPresent()) {
      observers.add(new SystemdNotifier(manager.get(), reporter));
    }
    boolean visits = plans && isHeld(PrefixChoice.named(arguments));
    try (MonitoringServers monitoring =
            MonitoringServers.areWanted(arguments)
                ? MonitoringServers.of(arguments, console)
                : null;
        PrefixChoice prefix =
            visits ? PrefixChoice.temporary(arguments) : PrefixChoice.of(arguments, console);
        RemoteFleet fleet =
            gather(visits ? PrefixChoice.named(arguments) : prefix.path(), visits)) {
      InnerRun run = prepare(preparation, prefix.path(), fleet);
      if (monitoring != null) {
        monitoring.open(run.control(), () -> hostsOf(fleet), observers);
      }
      StagedShutdown shutdown = new StagedShutdown(run, console);
      invocation
          .signals()
          .listen(sort -> {
            signalled = true;
            shutdown.accept(sort);
          });
      Status status = execute(run, prefix.path(), fleet, monitoring);
      pictures.finish();
      conclude(reporter, status, hostsOf(fleet));
      boolean excused = stays && signalled && invocation.initiator().isEmpty();
      return excused ? 0 : ExitStatus.of(arguments, status, hostsOf(fleet));
    }
  }

  private static boolean isHeld(Path prefix) throws Failure {
    Optional<ControlClient> running = ControlClient.connectIfRunning(prefix);
    running.ifPresent(ControlClient::close);
    return running.isPresent();
  }

  private @Nullable RemoteFleet gather(Path prefix, boolean shared)
      throws IOException, InvalidGraphException, InterruptedException {
    if (!arguments.has(Flag.REMOTE)) {
      return null;
    }
    RolloutRequest rollout = new RemoteFlags(arguments).rollout(prefix, shared);
    return FeatureServices.of("remote", RemoteService.class).openFleet(rollout, console);
  }

  private static List<HostStatus> hostsOf(@Nullable RemoteFleet fleet) {
    return fleet == null ? List.of() : fleet.hosts();
  }

  private InnerRun prepare(Preparation preparation, Path prefix, @Nullable RemoteFleet fleet)
      throws IOException, InvalidGraphException, InterruptedException {
    Settings settings = RunFlags.settings(invocation, prefix);
    InnerRun run =
        preparation.prepare(
            fleet == null ? settings : settings.withWorld(fleet.world()), observers);
    if (stays) {
      console.enableTimestamps();
      console.log(Version.text() + ", prefix " + prefix);
    }
    if (invocation.initiator().isPresent()) {
      invocation.initiator().get().attach(run);
    }
    if (fleet == null) {
      return run;
    }
    observers.add(fleet);
    return fleet.coordinate(run);
  }

  private Status execute(
      InnerRun run,
      Path prefix,
      @Nullable RemoteFleet fleet,
      @Nullable MonitoringServers monitoring)
      throws Failure, InvalidGraphException, InterruptedException {
    Deployer.Use use = stays ? Deployer.Use.FOLLOW : plans ? Deployer.Use.READ : Deployer.Use.KEEP;
    Optional<String> page = monitoring == null ? Optional.empty() : monitoring.page();
    try (Subscription _ = stays ? HeapTrimmer.start() : null;
        Subscription _ =
            stays ? RunPublisher.open(invocation, run.control(), prefix, fleet, page) : null;
        Subscription _ =
            arguments.savedPlan().isPresent()
                ? null
                : DeployedPlugins.open(invocation, prefix, use)) {
      return run.execute();
    }
  }

  private void conclude(RunReporter reporter, Status status, List<HostStatus> hosts) {
    if (own) {
      RemovalFlags.explainIdleDestroy(arguments, status, console);
      reporter.conclude(status);
    } else {
      reporter.tellTroubles(status);
    }
    if (!hosts.isEmpty()) {
      RemoteHostsView.printSummary(hosts, console, json);
    }
    if (json) {
      console.result(JsonViews.ofRun(status, plans || arguments.has(Flag.NOOP), hosts));
    }
  }

  /** Gets a graph or a saved plan ready. */
  private interface Preparation {
    InnerRun prepare(Settings settings, Observer observer)
        throws IOException, InvalidGraphException, InterruptedException;
  }

  private Preparation preparation() throws Failure, InvalidGraphException, InterruptedException {
    if (stays || arguments.savedPlan().isEmpty()) {
      Input input = arguments.input();
      return (settings, observer) ->
          invocation
              .engine()
              .prepare(WorldFlags.withHostnameIn(settings.world(), input), settings, observer);
    }
    Set<Flag> settled = EnumSet.range(Flag.YAML, Flag.HOSTNAME);
    settled.addAll(WorldFlags.ALL);
    settled.addAll(
        Set.of(
            Flag.REMOTE,
            Flag.TMP_PREFIX,
            Flag.ALLOW_TMP_PREFIX,
            Flag.ADOPT,
            Flag.MAX_REMOVALS,
            Flag.DESTROY));
    for (Flag flag : settled) {
      if (arguments.has(flag)) {
        throw new Failure(
            flag.longName() + " cannot change a saved plan; leave it out, or plan again");
      }
    }
    Path file = arguments.savedPlan().get();
    Value.Mapping plan =
        new InputGuard(
                FeatureServices.machine(),
                List.of(file.toString()),
                InputGuard.ONE_PASS,
                console::log)
            .load(() -> PlanFile.read(file));
    return (settings, observer) -> {
      // The secrets are read again at once, perhaps through a deployed GAPI.
      DeployedPlugins.read(invocation);
      return invocation.engine().prepareSaved(plan, settings, observer);
    };
  }
}
