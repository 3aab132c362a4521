package dev.tend.resource.pkg.tool;

import dev.tend.api.Failure;
import dev.tend.api.machine.Exit;
import dev.tend.kit.SystemTool;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the output and the errors of apt, dnf and rpm. */
final class ToolOutput {
  private static final Pattern ERROR =
      Pattern.compile("(?:E|Error|error|Problem(?: \\d+)?|Transaction failed): +(\\S.*)");

  private ToolOutput() {}

  /** The non-blank lines of standard output. Fails unless the run succeeded. */
  static List<String> lines(SystemTool tool, Exit exit) throws Failure {
    requireSuccess(tool, exit);
    if (exit.truncated()) {
      throw new Failure(tool.program() + " printed more than Tend can read");
    }
    return exit.stdout().lossyText().lines().filter(line -> !line.isBlank()).toList();
  }

  /** Fails with the tool's first error, unless the run succeeded. */
  static void requireSuccess(SystemTool tool, Exit exit) throws Failure {
    if (!exit.succeeded()) {
      String why =
          exit.output()
              .lossyText()
              .lines()
              .map(ERROR::matcher)
              .filter(Matcher::matches)
              .map(error -> " failed: " + error.group(1))
              .findFirst()
              .orElse(" exited with " + exit.status());
      throw new Failure(tool.program() + why, exit.tail());
    }
  }

  static Set<String> firstGroups(Pattern pattern, List<String> lines) {
    Set<String> found = new TreeSet<>();
    for (String line : lines) {
      Matcher matcher = pattern.matcher(line);
      if (matcher.find()) {
        found.add(matcher.group(1));
      }
    }
    return found;
  }
}
