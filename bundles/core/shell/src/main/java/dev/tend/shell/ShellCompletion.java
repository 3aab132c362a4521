package dev.tend.shell;

import dev.tend.api.Failure;
import dev.tend.control.output.PlainText;
import dev.tend.engine.KindReference;
import dev.tend.engine.internal.InternalControl;
import dev.tend.engine.internal.InternalEngine;
import java.util.List;

/** Says which words may come next in a line. */
record ShellCompletion(InternalEngine engine, InternalControl control) {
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
      case "tend:kinds" -> engine.kinds().stream().map(KindReference::name).toList();
      case "tend:unlock" -> control.status().world().locks();
      default ->
          installed.resolveUnlessFelix(words[0]).filter(ShellCompletion::takesResource).isPresent()
              ? resources()
              : List.of();
    };
  }

  /** The commands that other bundles add are assumed to, since most of them do. */
  private static boolean takesResource(String command) {
    return CommandUsage.of(command).map(CommandUsage::takesResource).orElse(true);
  }

  private List<String> resources() throws Failure, InterruptedException {
    return control.graph().resources().stream()
        .map(Object::toString)
        .filter(id -> id.equals(PlainText.escape(id)))
        .map(ShellLineParser::quote)
        .toList();
  }
}
