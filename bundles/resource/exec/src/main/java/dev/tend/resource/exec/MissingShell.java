package dev.tend.resource.exec;

import dev.tend.api.Log;
import dev.tend.api.kind.TextOrList;
import java.util.Set;

/**
 * Warns of text that was written for a shell and gets none. {@code echo a > b} then succeeds and
 * writes no file. It is no error, because it is valid in mgmt's format.
 */
final class MissingShell {
  private static final Set<String> OPERATORS = Set.of("|", "||", "&&", "<", ">", ">>", "2>&1");

  private MissingShell() {}

  static void warn(ExecSpec spec, Log log) {
    for (CommandField field : CommandField.all(spec)) {
      if (field.shell().isEmpty() && field.value() instanceof TextOrList.Text && needsOne(field)) {
        log.warn(
            field.name()
                + " has no shell, so its quotes and operators are plain arguments; set "
                + shellOf(field)
                + ": /bin/sh, or write a list");
      }
    }
  }

  private static boolean needsOne(CommandField field) {
    for (String word : field.words()) {
      if (OPERATORS.contains(word) || word.startsWith("\"") || word.startsWith("'")) {
        return true;
      }
    }
    return false;
  }

  private static String shellOf(CommandField field) {
    return switch (field.name()) {
      case "cmd", "undocmd" -> "shell";
      case "watchcmd" -> "watchshell";
      default -> "ifshell";
    };
  }
}
