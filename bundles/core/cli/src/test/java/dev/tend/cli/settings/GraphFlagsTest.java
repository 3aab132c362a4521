package dev.tend.cli.settings;

import static dev.tend.cli.arguments.CommandLines.parse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tend.engine.Input;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GraphFlagsTest {
  @Test
  void aFlagThatNamesTheGraphChoosesItsGapi() throws Exception {
    assertThat(GraphFlags.input(parse("apply -d x"))).isEqualTo(Input.of("demo", "x"));
  }

  @Test
  void theGapiGetsTheGraphThenTheCommonFlagsThenTheDeclaredOnes() throws Exception {
    String line = "apply --here --demo-fast --demo-path=a --var v=1 g --demo-path b --vars-file f";

    assertThat(String.join(" ", GraphFlags.input(parse(line)).arguments()))
        .isEqualTo("g --vars-file f --var v=1 --demo-path a --demo-path b --demo-fast --here");
  }

  @ParameterizedTest
  @ValueSource(strings = {"run", "apply --remote a.yaml --var a=b"})
  void aRunAndAnInitiatorNeedNoGraph(String line) throws Exception {
    assertThat(GraphFlags.input(parse(line)).arguments()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          run --yaml g --yaml2 g  | give one graph, not both --yaml g and --yaml2 g
          run g --demo other      | give one graph
          run --yaml g --gapi x   | --yaml and --gapi exclude each other
          run g --code x          | --code is reserved
          run g --hostname=       | --hostname is empty
          run --demo-fast         | name a graph
          run --yaml=             | name a graph
          run --here              | --here needs a graph
          run x.plan              | only tend apply
          apply                   | name a graph
          """)
  void aMistakeIsRefused(String line, String message) {
    assertThatThrownBy(() -> GraphFlags.input(parse(line))).hasMessageContaining(message);
  }

  @ParameterizedTest
  @ValueSource(strings = {"--destroy", "--var=a=b", "--world=etcd", "--hostname=h", "--demo-fast"})
  void aFlagThatWouldChangeASavedPlanIsRefused(String flag) {
    assertThatThrownBy(() -> GraphFlags.refuseChangesToSavedPlan(parse("apply x.plan " + flag)))
        .hasMessageContaining("cannot change a saved plan");
  }
}
