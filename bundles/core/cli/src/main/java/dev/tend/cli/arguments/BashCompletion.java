package dev.tend.cli.arguments;

import static java.util.stream.Collectors.joining;

import java.util.function.Function;
import java.util.stream.Stream;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Writes bash's completion from the same model as the help, so that the two agree. */
final class BashCompletion {
  private BashCompletion() {}

  static String script(Function<Command, CommandSpec> syntax) {
    return """
    _tend() {
      local word=${COMP_WORDS[COMP_CWORD]} verbs= flags= choices=
      case ${COMP_WORDS[1]} in
    %s  esac
      if ((COMP_CWORD == 1)); then
        choices='%s --help --version'
      elif [[ $word == -* ]]; then
        choices=$flags
      elif ((COMP_CWORD == 2)); then
        choices=$verbs
      fi
      mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
    }
    complete -o default -F _tend tend\
    """
        .formatted(
            Stream.of(Command.values())
                .map(command -> branch(command.word(), syntax.apply(command)))
                .collect(joining()),
            Stream.of(Command.values()).map(Command::word).collect(joining(" ")));
  }

  /** A positional's label starts with its verbs, as in {@code get|set KEY}, if it has any. */
  private static String branch(String word, CommandSpec syntax) {
    String verbs =
        syntax.positionalParameters().stream()
            .map(positional -> positional.paramLabel().split(" ", 2)[0])
            .filter(label -> label.contains("|"))
            .collect(joining())
            .replace('|', ' ');
    String flags =
        syntax.options().stream()
            .filter(option -> !option.hidden())
            .map(OptionSpec::longestName)
            .collect(joining(" "));
    return "    %s) verbs='%s' flags='%s' ;;\n".formatted(word, verbs, flags);
  }
}
