package dev.tend.cli.arguments;

import static java.util.stream.Collectors.joining;

import dev.tend.control.output.PlainText;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What {@code --help} prints. */
public final class HelpText {
  /** A longer flag gets a line of its own, so that it does not push every description aside. */
  private static final int MAX_FLAG_WIDTH = 30;

  private HelpText() {}

  public static String overview() {
    return """
    Usage: tend COMMAND [ARGUMENTS]
    Keeps a Linux machine in the state that a graph of resources describes.

    %s
    Examples:
      tend validate site.yaml
      tend plan site.yaml
      tend run site.yaml

    tend COMMAND --help lists a command's flags. tend --version prints the version.
    tend completion prints a completion script for bash.\
    """
        .formatted(
            Stream.of(Subcommand.values())
                .map(command -> "  %-10s%s\n".formatted(command.word(), command.summary))
                .collect(joining()));
  }

  public static String of(ParsedArguments arguments) {
    Subcommand command = arguments.command();
    Subcommand.Operands operands = command.operands();
    Map<String, String> rows = new LinkedHashMap<>();
    if (operands.max() > 0) {
      rows.put("      " + operands.label(), operands.help());
    }
    CommandFlags.listed(command, arguments.gapiFlags())
        .forEach(flag -> rows.put(spelling(flag), flag.help()));
    IntStream widths = rows.keySet().stream().mapToInt(String::length);
    int column = widths.filter(width -> width <= MAX_FLAG_WIDTH).max().orElse(0) + 3;
    String usage = "Usage: tend " + command.word() + " [OPTIONS] " + operands.label();
    StringBuilder text = new StringBuilder(usage.strip() + "\n" + command.summary + "\n\n");
    rows.forEach((flag, help) -> {
      boolean fits = flag.length() <= MAX_FLAG_WIDTH;
      String head = ("%-" + column + "s").formatted(fits ? flag : "");
      text.append((fits ? "" : flag + "\n") + PlainText.wrap(head, column + 2, help));
    });
    return text + "\nExamples:\n" + command.examples.indent(2).stripTrailing();
  }

  /** As in {@code -t, --converged-timeout=N}. Long names line up, with a short one or without. */
  private static String spelling(FlagSyntax flag) {
    String names =
        flag.names().stream()
            .sorted(Comparator.comparingInt(String::length))
            .collect(joining(", "));
    String indent = names.startsWith("--") ? "      " : "  ";
    return indent + names + (flag.isSwitch() ? "" : "=" + flag.label());
  }
}
