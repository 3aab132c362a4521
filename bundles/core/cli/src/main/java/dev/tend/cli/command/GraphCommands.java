package dev.tend.cli.command;

import dev.tend.api.Failure;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.cli.arguments.Flag;
import dev.tend.cli.arguments.ParsedArguments;
import dev.tend.cli.report.Graphviz;
import dev.tend.cli.report.LogPrinter;
import dev.tend.cli.settings.GraphFlags;
import dev.tend.control.output.Console;
import dev.tend.control.output.PlainText;
import dev.tend.control.view.JsonViews;
import dev.tend.control.view.OutcomeCounts;
import dev.tend.engine.Input;
import dev.tend.engine.Outline;
import java.io.IOException;
import java.util.List;

/** {@code validate} and {@code graph}, which stop once the graph is compiled. */
record GraphCommands(CommandInvocation invocation, ParsedArguments arguments, Console console) {
  int validate() throws IOException, InvalidGraphException, InterruptedException {
    String text = "valid: " + PlainText.escape(OutcomeCounts.describe(compile()));
    console.result(arguments.has(Flag.JSON) ? JsonViews.ofValidation(List.of()) : text);
    return 0;
  }

  int print() throws IOException, InvalidGraphException, InterruptedException {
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
    invocation.interruptOnSignal();
    Input input = GraphFlags.input(arguments);
    invocation.deployedPlugins().read();
    return invocation.engine().compile(input, new LogPrinter(console, arguments.has(Flag.VERBOSE)));
  }
}
