package dev.tend.cli.arguments;

import dev.tend.api.gapi.GapiFlag;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Parses command lines as if the YAML GAPI and one more were installed. */
public final class CommandLines {
  static final List<FlagSyntax> YAML =
      List.of(
          FlagSyntax.of("yaml", GapiFlag.forGraph("--yaml", "FILE", "The graph.")),
          FlagSyntax.of("yaml", GapiFlag.forGraph("--yaml2", "FILE", "")));
  static final List<FlagSyntax> DEMO =
      List.of(
          FlagSyntax.of("demo", GapiFlag.forGraph("--demo", "FILE", "A demo.").withAlias("-d")),
          FlagSyntax.of("demo", GapiFlag.withValue("--demo-path", "DIR", "Where 100% of it is.")),
          FlagSyntax.of("demo", GapiFlag.withoutValue("--demo-fast", "Hurries.")),
          FlagSyntax.of("demo", GapiFlag.withValue("--noop", "X", "Clashes with Tend's.")),
          FlagSyntax.of("demo", GapiFlag.withoutValue("--yaml", "Clashes with YAML's.")));

  private CommandLines() {}

  public static ParsedArguments parse(String line) throws Exception {
    return parse(line, Map.of());
  }

  public static ParsedArguments parse(String line, Map<String, String> environment)
      throws Exception {
    return parse(line, environment, new ArrayDeque<>(List.of(YAML, DEMO)));
  }

  /** Takes a GAPI's flags from the queue each time that the parser asks. */
  static ParsedArguments parse(
      String line, Map<String, String> environment, Deque<List<FlagSyntax>> gapis)
      throws Exception {
    return CommandLineParser.parse(
        List.of(line.split(" ", -1)), environment, _ -> Optional.ofNullable(gapis.poll()));
  }
}
