package dev.tend.cli.arguments;

import static dev.tend.cli.arguments.CommandLines.parse;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class HelpTextTest {
  @ParameterizedTest
  @EnumSource
  void everyCommandIsListedAndHasExamples(Subcommand command) throws Exception {
    String word = command.word();

    assertThat(HelpText.overview()).contains("\n  " + word + " ");
    assertThat(HelpText.of(parse(word + " --help")))
        .startsWith("Usage: tend " + word)
        .contains("Examples:\n  tend " + (command == Subcommand.WAIT ? "run" : word));
  }

  @Test
  void descriptionsLineUpAndWrap() throws Exception {
    assertThat(HelpText.of(parse("wait -h")))
        .contains(
            """
                  --prefix=DIR   The folder for Tend's state. By default $TEND_PREFIX, else /var/lib/tend for
                                   root and ~/.local/state/tend for others.
                  --timeout=N    Gives up after N seconds. By default, and with 0, never.
                  --json         Prints the result as one JSON object.
              -h, --help         Shows this.
            """);
  }

  @Test
  void theFlagsOfGapisComeFirstUnlessTheyHaveNoHelp() throws Exception {
    assertThat(HelpText.of(parse("validate --help")))
        .containsSubsequence(
            "--yaml=FILE", "-d, --demo=FILE", "Where 100% of it is.", "--gapi=NAME")
        .doesNotContain("--yaml2", "--code", "--prefix");
  }

  @Test
  void theCompletionHasTheVerbsAndTheListedFlags() throws Exception {
    assertThat(BashCompletion.script(parse("run --help").gapiFlags()))
        .contains("graph) verbs='' flags='--yaml --demo --demo-path --demo-fast --gapi ")
        .contains(
            "ledger) verbs='list show forget' flags='--prefix --out --content --json --help'");
  }

  @Test
  void everyFlagBelongsToACommand() {
    assertThat(
            Stream.of(Subcommand.values())
                .flatMap(it -> CommandFlags.accepted(it, List.of()).stream()))
        .containsAll(Stream.of(Flag.values()).map(Flag::syntax).toList());
  }
}
