package dev.tend.cli.arguments;

import dev.tend.api.Failure;
import dev.tend.api.graph.Spelling;
import java.util.Arrays;
import java.util.List;
import picocli.CommandLine.MissingParameterException;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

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
      hint = Spelling.hint(word, Arrays.stream(Command.values()).map(Command::word).toList());
    }
    return new Failure("there is no command \"" + word + "\"" + hint);
  }

  static Failure of(Command command, ParameterException mistake) {
    if (mistake instanceof UnmatchedArgumentException unmatched) {
      return unmatched(command, unmatched.getUnmatched().getFirst());
    }
    if (mistake instanceof MissingParameterException missing
        && missing.getMissing().getFirst() instanceof OptionSpec option) {
      String flag = option.longestName();
      return new Failure(flag + " needs a value, as in " + flag + " " + option.paramLabel());
    }
    if (mistake.getArgSpec() instanceof OptionSpec option && option.type() == boolean.class) {
      return new Failure(option.longestName() + " takes no value");
    }
    return new Failure(mistake.getMessage() + "; " + seeHelp(command));
  }

  private static Failure unmatched(Command command, String word) {
    if (!word.startsWith("-") && command.isClient()) {
      String cure =
          command == Command.SHELL ? "put the whole command in quotes after -c" : seeHelp(command);
      return new Failure(command.word() + " takes no argument \"" + word + "\"; " + cure);
    }
    if (!word.startsWith("-")) {
      return new Failure(
          command.word() + " takes one argument, so \"" + word + "\" is one too many");
    }
    String flag = word.split("=", 2)[0];
    return new Failure(command.word() + " has no flag " + flag + "; " + cure(command, flag));
  }

  private static String cure(Command command, String flag) {
    List<String> takers =
        Arrays.stream(Command.values())
            .filter(other -> other.flags().stream().anyMatch(its -> its.names().contains(flag)))
            .map(Command::word)
            .toList();
    if (!takers.isEmpty()) {
      return "it belongs to " + String.join(" and ", takers);
    }
    return Spelling.nearest(flag, command.flags().stream().map(Flag::longName).toList())
        .map(near -> "did you mean " + near + "?")
        .orElse(seeHelp(command));
  }

  private static String seeHelp(Command command) {
    return "see tend " + command.word() + " --help";
  }
}
