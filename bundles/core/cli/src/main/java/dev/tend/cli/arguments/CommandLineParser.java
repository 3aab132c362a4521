package dev.tend.cli.arguments;

import dev.tend.api.Failure;
import dev.tend.cli.Version;
import dev.tend.cli.command.ClusterCommand;
import dev.tend.cli.command.LedgerCommand;
import dev.tend.cli.command.ScaffoldCommand;
import dev.tend.cli.command.WorldCommand;
import dev.tend.control.output.Console;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/**
 * Parses the command line and prints help. The model is built by hand, and only for the command
 * that was named, because reading picocli's annotations would double the time that this takes.
 */
public final class CommandLineParser {
  private CommandLineParser() {}

  /** Gives nothing if the words only asked for help or the version, which has been printed. */
  public static Optional<ParsedArguments> parse(List<String> words, Console console)
      throws Failure {
    if (words.isEmpty()) {
      overview().lines().forEach(console::log);
      throw new Failure("name a command, as in: tend run site.yaml");
    }
    String first = words.getFirst();
    if (first.equals("--version") || first.equals("-V") || first.equals("version")) {
      console.result(Version.text());
      return Optional.empty();
    }
    if (first.equals("--help") || first.equals("-h") || first.equals("help")) {
      console.result(words.size() == 1 ? overview() : usage(parser(command(words.get(1)))));
      return Optional.empty();
    }
    if (first.equals("completion")) {
      console.result(BashCompletion.script(command -> parser(command).getCommandSpec()));
      return Optional.empty();
    }
    Command command = command(first);
    CommandLine parser = parser(command);
    try {
      CommandLine.ParseResult parsed =
          parser.parseArgs(words.subList(1, words.size()).toArray(new String[0]));
      if (parsed.isUsageHelpRequested()) {
        console.result(usage(parser));
        return Optional.empty();
      }
      return Optional.of(new ParsedArguments(command, parsed, System.getenv()));
    } catch (CommandLine.ParameterException e) {
      throw UsageErrors.of(command, e);
    }
  }

  private static Command command(String word) throws Failure {
    Optional<Command> command = Command.named(word);
    if (command.isEmpty()) {
      throw UsageErrors.unknownCommand(word);
    }
    return command.get();
  }

  private static CommandLine parser(Command command) {
    CommandSpec spec = CommandSpec.create().name("tend " + command.word());
    boolean kinds = command == Command.KINDS;
    if (command == Command.SCAFFOLD) {
      spec.addPositional(ScaffoldCommand.words());
    } else if (command == Command.WORLD) {
      spec.addPositional(WorldCommand.words());
    } else if (command == Command.LEDGER) {
      spec.addPositional(LedgerCommand.words());
    } else if (command == Command.CLUSTER) {
      spec.addPositional(ClusterCommand.words());
    } else if (!command.isClient()) {
      spec.addPositional(
          PositionalParamSpec.builder()
              .index("0")
              .arity("0..1")
              .type(String.class)
              .paramLabel(kinds ? "KIND" : "GRAPH")
              .description(kinds ? "The kind to describe." : "A .yaml, .yml, .json or .pp file.")
              .build());
    }
    for (Flag flag : command.flags()) {
      spec.addOption(option(flag, command.advertises(flag)));
    }
    spec.addOption(
        OptionSpec.builder("--help", "-h").usageHelp(true).description("Shows this.").build());
    spec.usageMessage()
        .description(command.summary, "")
        .abbreviateSynopsis(true)
        .sortOptions(false)
        .width(100)
        .longOptionsMaxWidth(24)
        .footerHeading("%nExamples:%n")
        .footer(command.examples.split("\n", -1));
    spec.parser().expandAtFiles(false).overwrittenOptionsAllowed(true);
    // Otherwise picocli would expand ${...} in what the user typed.
    spec.interpolateVariables(false);
    return new CommandLine(spec);
  }

  /** Any number of words, which the command checks itself. */
  public static PositionalParamSpec words(String label, String description) {
    return PositionalParamSpec.builder()
        .index("0..*")
        .arity("0..*")
        .type(List.class)
        .auxiliaryTypes(String.class)
        .paramLabel(label)
        .hideParamSyntax(true)
        .description(description)
        .build();
  }

  private static OptionSpec option(Flag flag, boolean advertised) {
    OptionSpec.Builder option =
        OptionSpec.builder(flag.names().toArray(new String[0]))
            .description(flag.help)
            .hidden(!advertised);
    if (flag.label.isEmpty()) {
      return option.type(boolean.class).build();
    }
    return option.paramLabel(flag.label).type(String.class).build();
  }

  private static String usage(CommandLine parser) {
    return parser.getUsageMessage(CommandLine.Help.Ansi.OFF).stripTrailing();
  }

  private static String overview() {
    StringBuilder text = new StringBuilder("Usage: tend COMMAND [ARGUMENTS]\n");
    text.append("Keeps a Linux machine in the state that a graph of resources describes.\n\n");
    Arrays.stream(Command.values())
        .forEach(command -> text.append("  %-10s%s\n".formatted(command.word(), command.summary)));
    return text
        + """

        Examples:
          tend validate site.yaml
          tend plan site.yaml
          tend run site.yaml

        tend COMMAND --help lists a command's flags. tend --version prints the version.
        tend completion prints a completion script for bash.\
        """;
  }
}
