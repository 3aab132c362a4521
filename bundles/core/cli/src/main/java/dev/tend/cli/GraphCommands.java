package dev.tend.cli;

import dev.tend.api.Failure;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.cli.show.Console;
import dev.tend.cli.show.Graphviz;
import dev.tend.cli.show.Json;
import dev.tend.cli.show.Narrator;
import dev.tend.cli.show.Pictures;
import dev.tend.cli.show.Tally;
import dev.tend.engine.Input;
import dev.tend.engine.Outline;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** {@code validate} and {@code graph}, which stop once the graph is compiled. */
final class GraphCommands {
  private final Invocation invocation;
  private final Arguments arguments;
  private final Console console;

  GraphCommands(Invocation invocation) {
    this.invocation = invocation;
    arguments = invocation.arguments();
    console = invocation.console();
  }

  int validate() throws IOException, InvalidGraphException, InterruptedException {
    Outline graph = compile();
    console.result(
        arguments.has(Flag.JSON)
            ? Json.ofValidation(List.of())
            : "valid: " + Console.plain(Tally.describe(graph)));
    return 0;
  }

  int print() throws IOException, InvalidGraphException, InterruptedException {
    String format = arguments.format(List.of("dot", "svg", "png", "json"));
    if (format.equals("png") && console.resultsGoToTerminal()) {
      throw new Failure("a PNG would garble the terminal; add \"> graph.png\"");
    }
    Outline graph = compile();
    switch (format) {
      case "json" -> console.result(Json.ofGraph(graph));
      case "dot" -> console.result(graph.dot().stripTrailing());
      default -> console.result(Graphviz.draw(graph.dot(), "dot", format));
    }
    return 0;
  }

  private Outline compile() throws IOException, InvalidGraphException, InterruptedException {
    Thread main = Thread.currentThread();
    invocation.signals().listen(_ -> main.interrupt());
    Narrator.Style style = new Narrator.Style(false, true, arguments.has(Flag.VERBOSE));
    Narrator narrator = new Narrator(console, style, new Pictures(Optional.empty(), "", console));
    Input input = arguments.input();
    DeployedPlugins.read(invocation);
    return invocation.engine().compile(input, narrator);
  }
}
