package dev.tend.cli.command;

import dev.tend.api.Failure;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.cli.arguments.Flag;
import dev.tend.cli.arguments.ParsedArguments;
import dev.tend.cli.report.GraphPictureWriter;
import dev.tend.cli.report.Graphviz;
import dev.tend.cli.report.RunReporter;
import dev.tend.control.output.Console;
import dev.tend.control.view.JsonViews;
import dev.tend.control.view.OutcomeCounts;
import dev.tend.engine.Input;
import dev.tend.engine.Outline;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** {@code validate} and {@code graph}, which stop once the graph is compiled. */
public final class GraphCommands {
  private final CommandInvocation invocation;
  private final ParsedArguments arguments;
  private final Console console;

  public GraphCommands(CommandInvocation invocation) {
    this.invocation = invocation;
    arguments = invocation.arguments();
    console = invocation.console();
  }

  public int validate() throws IOException, InvalidGraphException, InterruptedException {
    Outline graph = compile();
    console.result(
        arguments.has(Flag.JSON)
            ? JsonViews.ofValidation(List.of())
            : "valid: " + Console.escape(OutcomeCounts.describe(graph)));
    return 0;
  }

  public int print() throws IOException, InvalidGraphException, InterruptedException {
    String format = arguments.format(List.of("dot", "svg", "png", "json"));
    if (format.equals("png") && console.resultsGoToTerminal()) {
      throw new Failure("a PNG would garble the terminal; add \"> graph.png\"");
    }
    Outline graph = compile();
    switch (format) {
      case "json" -> console.result(JsonViews.ofGraph(graph));
      case "dot" -> console.result(graph.dot().stripTrailing());
      default -> console.result(Graphviz.draw(graph.dot(), "dot", format));
    }
    return 0;
  }

  private Outline compile() throws IOException, InvalidGraphException, InterruptedException {
    Thread main = Thread.currentThread();
    invocation.signals().listen(_ -> main.interrupt());
    RunReporter.Style style = new RunReporter.Style(false, true, arguments.has(Flag.VERBOSE));
    RunReporter reporter =
        new RunReporter(console, style, new GraphPictureWriter(Optional.empty(), "", console));
    Input input = arguments.input();
    DeployedPlugins.read(invocation);
    return invocation.engine().compile(input, reporter);
  }
}
