package dev.tend.cli.command;

import dev.tend.api.Failure;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.cli.arguments.Flag;
import dev.tend.cli.arguments.ParsedArguments;
import dev.tend.cli.report.Graphviz;
import dev.tend.cli.report.PlanText;
import dev.tend.cli.report.RunReporter;
import dev.tend.cli.settings.PrefixChoice;
import dev.tend.cli.settings.RemoteFlags;
import dev.tend.cli.settings.RemovalFlags;
import dev.tend.cli.settings.RunFlags;
import dev.tend.cli.settings.WorldFlags;
import dev.tend.control.output.Console;
import dev.tend.control.view.JsonViews;
import dev.tend.engine.Input;
import dev.tend.engine.Plan;
import dev.tend.engine.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** {@code plan}, which shows what {@code apply} would do. */
public final class PlanCommand {
  private final CommandInvocation invocation;
  private final ParsedArguments arguments;
  private final Console console;

  public PlanCommand(CommandInvocation invocation) {
    this.invocation = invocation;
    arguments = invocation.arguments();
    console = invocation.console();
  }

  public int run() throws IOException, InvalidGraphException, InterruptedException {
    String format = arguments.format(List.of("text", "json", "dot", "svg"));
    RemoteFlags.requireRemoteFor(arguments);
    if (arguments.has(Flag.REMOTE)) {
      if (arguments.namesGraph() || format.equals("dot") || format.equals("svg")) {
        throw new Failure("plan --remote takes no graph for this machine, and prints text or JSON");
      }
      return new ApplyCommand(invocation).run();
    }
    Optional<Path> out = arguments.path(Flag.OUT);
    if (out.isPresent() && !PlanFile.isNamed(out.get().toString())) {
      throw new Failure("--out must end in .plan, by which tend apply knows a saved plan");
    }
    Plan plan = plan();
    RemovalFlags.explainIdleDestroy(arguments, plan.status(), console);
    PlanText page = new PlanText(plan);
    // Whatever can fail comes before the output, which for JSON must be one object.
    byte[] picture = format.equals("svg") ? Graphviz.draw(plan.dot(), "dot", format) : new byte[0];
    boolean saves = out.isPresent() && plan.status().succeeded();
    if (saves) {
      PlanFile.write(plan.save(), out.get());
    }
    switch (format) {
      case "json" -> console.result(JsonViews.ofPlan(plan, plan.needsApproval().isPresent()));
      case "dot" -> console.result(plan.dot().stripTrailing());
      case "svg" -> console.result(picture);
      default -> page.print(console);
    }
    if (!format.equals("text")) {
      page.logVerdict(console);
    }
    if (saves) {
      console.log("saved; to do exactly this: tend apply " + out.get());
    } else if (out.isPresent()) {
      console.error("the plan is not saved, because it does not show all that would happen");
    }
    return ExitStatus.of(arguments, plan);
  }

  private Plan plan() throws IOException, InvalidGraphException, InterruptedException {
    Input input = arguments.input();
    Settings settings =
        RunFlags.common(invocation, PrefixChoice.named(arguments), Settings.Mode.ONCE)
            .withShowsPrivateContent(arguments.has(Flag.SHOW_DIFF));
    Thread main = Thread.currentThread();
    invocation.signals().listen(_ -> main.interrupt());
    DeployedPlugins.read(invocation);
    return invocation
        .engine()
        .plan(
            WorldFlags.withHostnameIn(settings.world(), input),
            settings,
            RunReporter.ofPlanning(console, arguments.has(Flag.VERBOSE)));
  }
}
