package dev.tend.cli.arguments;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.Stream;

/** Writes bash's completion script, with the same flags as the help lists. */
public final class BashCompletion {
  private BashCompletion() {}

  public static String script(List<FlagSyntax> gapiFlags) {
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
            Stream.of(Subcommand.values()).map(it -> branch(it, gapiFlags)).collect(joining()),
            Stream.of(Subcommand.values()).map(Subcommand::word).collect(joining(" ")));
  }

  private static String branch(Subcommand command, List<FlagSyntax> gapiFlags) {
    // The label of the operands starts with the verbs, if there are any, as in "get|set KEY".
    String first = command.operands().label().split(" ", 2)[0];
    String verbs = first.contains("|") ? first.replace('|', ' ') : "";
    String flags =
        CommandFlags.listed(command, gapiFlags).stream()
            .map(FlagSyntax::longName)
            .collect(joining(" "));
    return "    %s) verbs='%s' flags='%s' ;;\n".formatted(command.word(), verbs, flags);
  }
}
