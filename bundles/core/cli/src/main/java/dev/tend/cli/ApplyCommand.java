package dev.tend.cli;

import dev.tend.api.Failure;
import dev.tend.api.Subscription;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Value;
import dev.tend.cli.control.Client;
import dev.tend.cli.fleet.Fleet;
import dev.tend.cli.fleet.Remoting;
import dev.tend.cli.fleet.Rollout;
import dev.tend.cli.show.Chorus;
import dev.tend.cli.show.Console;
import dev.tend.cli.show.HostPages;
import dev.tend.cli.show.HostStatus;
import dev.tend.cli.show.Json;
import dev.tend.cli.show.Narrator;
import dev.tend.cli.show.Pictures;
import dev.tend.cli.show.Readiness;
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
final class ApplyCommand {
  private static final List<String> LAYOUTS = List.of("dot", "neato", "twopi", "circo", "fdp");

  private final Invocation invocation;
  private final Arguments arguments;
  private final Console console;
  private final boolean stays;
  private final boolean plans;
  private final boolean json;

  /** Whether this machine's own resources are worth telling of. */
  private final boolean own;

  private final Chorus chorus = new Chorus();
  private volatile boolean signalled;

  ApplyCommand(Invocation invocation) {
    this.invocation = invocation;
    arguments = invocation.arguments();
    console = invocation.console();
    stays = arguments.command() == Command.RUN;
    plans = arguments.command() == Command.PLAN;
    json = arguments.asksForJson();
    own = arguments.namesGraph() || !arguments.has(Flag.REMOTE);
  }

  int run() throws IOException, InvalidGraphException, InterruptedException {
    RemoteFlags.requireRemoteFor(arguments);
    Preparation preparation = preparation();
    console.writeInBackground(() -> signalled, stays);
    String layout = arguments.choice(Flag.GRAPHVIZ_FILTER, LAYOUTS);
    Pictures pictures = new Pictures(arguments.path(Flag.GRAPHVIZ), layout, console);
    boolean verbose = arguments.has(Flag.VERBOSE);
    Narrator narrator = new Narrator(console, new Narrator.Style(stays, json, verbose), pictures);
    chorus.add(own ? narrator : Narrator.ofLog(console, verbose));
    Optional<String> manager = arguments.variable(Readiness.VARIABLE);
    if (stays && manager.isPresent()) {
      chorus.add(new Readiness(manager.get(), narrator));
    }
    boolean visits = plans && isHeld(PrefixChoice.named(arguments));
    try (Exhibits exhibits =
            Exhibits.areWanted(arguments) ? Exhibits.of(arguments, console) : null;
        PrefixChoice prefix =
            visits ? PrefixChoice.temporary(arguments) : PrefixChoice.of(arguments, console);
        Fleet fleet = gather(visits ? PrefixChoice.named(arguments) : prefix.path(), visits)) {
      InnerRun run = prepare(preparation, prefix.path(), fleet);
      if (exhibits != null) {
        exhibits.open(run.control(), () -> hostsOf(fleet), chorus);
      }
      Stopper stopper = new Stopper(run, console);
      invocation
          .signals()
          .listen(sort -> {
            signalled = true;
            stopper.accept(sort);
          });
      Status status = execute(run, prefix.path(), fleet, exhibits);
      pictures.finish();
      conclude(narrator, status, hostsOf(fleet));
      boolean excused = stays && signalled && invocation.tether().isEmpty();
      return excused ? 0 : ExitStatus.of(arguments, status, hostsOf(fleet));
    }
  }

  private static boolean isHeld(Path prefix) throws Failure {
    Optional<Client> running = Client.connectIfRunning(prefix);
    running.ifPresent(Client::close);
    return running.isPresent();
  }

  private @Nullable Fleet gather(Path prefix, boolean shared)
      throws IOException, InvalidGraphException, InterruptedException {
    if (!arguments.has(Flag.REMOTE)) {
      return null;
    }
    Rollout rollout = new RemoteFlags(arguments).rollout(prefix, shared);
    return Services.of("remote", Remoting.class).gather(rollout, console);
  }

  private static List<HostStatus> hostsOf(@Nullable Fleet fleet) {
    return fleet == null ? List.of() : fleet.hosts();
  }

  private InnerRun prepare(Preparation preparation, Path prefix, @Nullable Fleet fleet)
      throws IOException, InvalidGraphException, InterruptedException {
    Settings settings = RunFlags.settings(invocation, prefix);
    InnerRun run =
        preparation.prepare(fleet == null ? settings : settings.withWorld(fleet.world()), chorus);
    if (stays) {
      console.stampLines();
      console.log(Version.text() + ", prefix " + prefix);
    }
    if (invocation.tether().isPresent()) {
      invocation.tether().get().attach(run);
    }
    if (fleet == null) {
      return run;
    }
    chorus.add(fleet);
    return fleet.lead(run);
  }

  private Status execute(
      InnerRun run, Path prefix, @Nullable Fleet fleet, @Nullable Exhibits exhibits)
      throws Failure, InvalidGraphException, InterruptedException {
    Deployer.Use use = stays ? Deployer.Use.FOLLOW : plans ? Deployer.Use.READ : Deployer.Use.KEEP;
    Optional<String> page = exhibits == null ? Optional.empty() : exhibits.page();
    try (Subscription _ = stays ? HeapTrimmer.start() : null;
        Subscription _ =
            stays ? Reception.open(invocation, run.control(), prefix, fleet, page) : null;
        Subscription _ =
            arguments.savedPlan().isPresent()
                ? null
                : DeployedPlugins.open(invocation, prefix, use)) {
      return run.execute();
    }
  }

  private void conclude(Narrator narrator, Status status, List<HostStatus> hosts) {
    if (own) {
      RemovalFlags.explainIdleDestroy(arguments, status, console);
      narrator.conclude(status);
    } else {
      narrator.tellTroubles(status);
    }
    if (!hosts.isEmpty()) {
      HostPages.conclude(hosts, console, json);
    }
    if (json) {
      console.result(Json.ofRun(status, plans || arguments.has(Flag.NOOP), hosts));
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
                Services.machine(), List.of(file.toString()), InputGuard.ONE_PASS, console::log)
            .load(() -> PlanFile.read(file));
    return (settings, observer) -> {
      // The secrets are read again at once, perhaps through a deployed GAPI.
      DeployedPlugins.read(invocation);
      return invocation.engine().prepareSaved(plan, settings, observer);
    };
  }
}
