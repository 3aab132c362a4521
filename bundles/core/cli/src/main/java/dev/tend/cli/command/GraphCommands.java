package dev.tend.cli.command;

import dev.tend.api.Failure;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.cli.arguments.Flag;
import dev.tend.cli.arguments.ParsedArguments;
import dev.tend.cli.report.Graphviz;
import dev.tend.cli.report.HostValidationReport;
import dev.tend.cli.report.LogPrinter;
import dev.tend.cli.report.VariableListing;
import dev.tend.cli.settings.GraphFlags;
import dev.tend.control.output.Console;
import dev.tend.control.output.PlainText;
import dev.tend.control.view.JsonViews;
import dev.tend.control.view.OutcomeCounts;
import dev.tend.engine.Input;
import dev.tend.engine.Outline;
import dev.tend.engine.internal.GraphExamination;
import java.io.IOException;
import java.util.List;

/** {@code validate}, {@code vars} and {@code graph}, which read a graph and do not apply it. */
record GraphCommands(CommandInvocation invocation, ParsedArguments arguments, Console console) {
  int validate() throws IOException, InvalidGraphException, InterruptedException {
    arguments.refuseTogether(Flag.ALL_HOSTS, Flag.HOSTNAME);
    arguments.refuseTogether(Flag.LIMIT, Flag.HOSTNAME);
    try (GraphExamination graph = examine()) {
      if (arguments.has(Flag.ALL_HOSTS) || arguments.has(Flag.LIMIT)) {
        return validateEachHost(graph);
      }
      try {
        String text = "valid: " + PlainText.escape(OutcomeCounts.describe(graph.compile()));
        console.result(arguments.has(Flag.JSON) ? JsonViews.ofValidation(List.of()) : text);
        return 0;
      } catch (InvalidGraphException invalid) {
        if (!graph.isOnlyForOtherHosts()) {
          throw invalid;
        }
        console.log("this machine is not in the inventory, so each host that is will be checked");
        return validateEachHost(graph);
      }
    }
  }

  private int validateEachHost(GraphExamination graph)
      throws InvalidGraphException, InterruptedException {
    var report =
        new HostValidationReport(graph.compileAsEachHost(GraphFlags.hostPatterns(arguments)));
    report.errors().forEach(console::error);
    console.result(arguments.has(Flag.JSON) ? report.json() : report.summary());
    return report.isValid() ? 0 : 1;
  }

  int showVariables() throws IOException, InvalidGraphException, InterruptedException {
    try (GraphExamination graph = examine()) {
      var listing = new VariableListing(graph.variables(GraphFlags.variableNames(arguments)));
      (arguments.has(Flag.JSON) ? List.of(listing.json()) : listing.lines())
          .forEach(console::result);
      return 0;
    }
  }

  int print() throws IOException, InvalidGraphException, InterruptedException {
    String format = arguments.format(List.of("dot", "svg", "png", "json"));
    if (format.equals("png") && console.resultsGoToTerminal()) {
      throw new Failure("a PNG would garble the terminal; add \"> graph.png\"");
    }
    Outline graph;
    try (GraphExamination examined = examine()) {
      graph = examined.compile();
    }
    switch (format) {
      case "json" -> console.result(JsonViews.ofGraph(graph));
      case "dot" -> console.result(graph.dot().stripTrailing());
      default -> console.result(Graphviz.draw(graph.dot(), "dot", format));
    }
    return 0;
  }

  private GraphExamination examine() throws IOException, InterruptedException {
    invocation.interruptOnSignal();
    Input input = GraphFlags.input(arguments);
    invocation.deployedPlugins().read();
    return invocation.engine().examine(input, new LogPrinter(console, arguments.has(Flag.VERBOSE)));
  }
}
