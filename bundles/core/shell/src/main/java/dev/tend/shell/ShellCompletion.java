package dev.tend.shell;

import dev.tend.api.Failure;
import dev.tend.control.output.Console;
import dev.tend.engine.KindReference;
import dev.tend.engine.inner.InnerControl;
import dev.tend.engine.inner.InnerEngine;
import java.util.List;

/** Says which words may come next in a line. */
final class ShellCompletion {
  private final InnerEngine engine;
  private final InnerControl control;

  ShellCompletion(InnerEngine engine, InnerControl control) {
    this.engine = engine;
    this.control = control;
  }

  List<String> completions(String start, InstalledCommands installed)
      throws Failure, InterruptedException {
    String[] stages = start.split("[;|]|&&", -1);
    String[] words = stages[stages.length - 1].strip().split("\\s+", -1);
    if (words[0].isEmpty()) {
      return List.copyOf(installed.names());
    }
    if (words.length > 1) {
      return List.of();
    }
    return switch (installed.resolve(words[0]).orElse("")) {
      case "tend:help" -> List.copyOf(installed.names());
      case "gapi:switch" -> engine.gapis();
      case "cluster:status", "cluster:retire", "cluster:resize", "cluster:recover" -> List.of();
      case "tend:kinds" -> engine.kinds().stream().map(KindReference::name).toList();
      case "tend:unlock" -> control.status().world().locks();
      case "tend:locks",
          "tend:approve",
          "ledger:list",
          "world:get",
          "world:set",
          "world:rm",
          "world:ls",
          "tend:status",
          "tend:graph",
          "gapi:list",
          "gapi:current" ->
          List.of();
      // The commands that other bundles add are mostly about resources too.
      default -> installed.resolvePlain(words[0]).isPresent() ? resources() : List.of();
    };
  }

  private List<String> resources() throws Failure, InterruptedException {
    return control.graph().resources().stream()
        .map(Object::toString)
        .filter(id -> id.equals(Console.escape(id)))
        .map(ShellLineParser::quote)
        .toList();
  }
}
