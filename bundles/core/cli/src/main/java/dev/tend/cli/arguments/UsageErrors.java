package dev.tend.cli.arguments;

import dev.tend.api.Failure;
import dev.tend.api.graph.Spelling;
import java.util.List;
import java.util.stream.Stream;

/** Says what is wrong with a command line, and what was probably meant. */
final class UsageErrors {
  private UsageErrors() {}

  static Failure unknownCommand(String word) {
    String hint;
    if (word.startsWith("-")) {
      hint = "; flags go after the command";
    } else if (word.contains(".") || word.contains("/")) {
      hint = "; put one before the graph, as in: tend apply " + word;
    } else if (word.equals("destroy")) {
      hint = "; to undo a graph, use: tend apply GRAPH --destroy";
    } else {
      hint = Spelling.hint(word, Stream.of(Subcommand.values()).map(Subcommand::word).toList());
    }
    return new Failure("there is no command \"" + word + "\"" + hint);
  }

  /** For an unknown flag, or one operand too many. */
  static Failure unexpected(String word, Subcommand command, List<FlagSyntax> gapiFlags) {
    if (word.startsWith("-")) {
      String flag = word.split("=", 2)[0];
      return new Failure(
          command.word() + " has no flag " + flag + "; " + hint(flag, command, gapiFlags));
    }
    if (command.operands().max() > 0) {
      return new Failure(
          command.word() + " takes one argument, so \"" + word + "\" is one too many");
    }
    String hint =
        command == Subcommand.SHELL ? "put the whole command in quotes after -c" : seeHelp(command);
    return new Failure(command.word() + " takes no argument \"" + word + "\"; " + hint);
  }

  private static String hint(String name, Subcommand command, List<FlagSyntax> gapiFlags) {
    List<String> owners =
        Stream.of(Subcommand.values())
            .filter(it ->
                CommandFlags.accepted(it, gapiFlags).stream()
                    .anyMatch(flag -> flag.names().contains(name)))
            .map(Subcommand::word)
            .toList();
    if (!owners.isEmpty()) {
      return "it belongs to " + String.join(" and ", owners);
    }
    List<String> names =
        CommandFlags.accepted(command, gapiFlags).stream().map(FlagSyntax::longName).toList();
    return Spelling.nearest(name, names)
        .map(near -> "did you mean " + near + "?")
        .orElse(seeHelp(command));
  }

  private static String seeHelp(Subcommand command) {
    return "see tend " + command.word() + " --help";
  }
}
