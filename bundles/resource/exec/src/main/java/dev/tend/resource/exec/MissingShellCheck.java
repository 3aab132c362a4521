package dev.tend.resource.exec;

import dev.tend.api.Failure;
import dev.tend.api.kind.TextOrList;
import java.util.regex.Pattern;

/**
 * Finds text that was written for a shell and gets none. {@code echo a > b} would succeed and write
 * no file, and {@code rm -r a && ls b} would delete b. Such a graph is valid in mgmt's format, so
 * only the resource fails.
 */
final class MissingShellCheck {
  private static final Pattern SHELL_SYNTAX =
      Pattern.compile("\\|\\|?|&&?|[12&]?>.*|<|[\"'`].*|(.*[/=])?\\$[({A-Za-z_].*");

  private MissingShellCheck() {}

  static void requireShellIfNeeded(CommandField field) throws Failure {
    if (!field.spec().autoShell()
        && field.shell().isEmpty()
        && field.value() instanceof TextOrList.Text
        && field.words().stream().anyMatch(SHELL_SYNTAX.asMatchPredicate())) {
      throw new Failure(
              field.name()
                  + " has no shell, so its quotes, operators and variables would be plain"
                  + " arguments; set "
                  + shellOf(field)
                  + ": /bin/sh, or write a list")
          .untouched();
    }
  }

  private static String shellOf(CommandField field) {
    return switch (field.name()) {
      case "cmd", "undocmd" -> "shell";
      case "watchcmd" -> "watchshell";
      default -> "ifshell";
    };
  }
}
