package dev.tend.itests;

import static dev.tend.itests.harness.TestSite.GRAPH;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.TendProcess;
import dev.tend.itests.harness.TendResult;
import dev.tend.itests.harness.TestSite;
import java.io.IOException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** mgmt's flags and variables, Tend's own, and mistakes in them. */
class FlagsTest {
  @AutoClose private final TestSite site = new TestSite();

  @BeforeEach
  void writeAGraph() throws IOException {
    site.resources("file: [{name: $DIR/conf, content: right}]");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "run --yaml graph.yaml --converged-timeout=0 --no-pgp --pgp-key-path k --pgp-identity i",
        "r --yaml2=graph.yaml -t 0 --no-stream-watch --sema 2",
        "run -t 0 --file graph.yaml --max-runtime 0",
        "run -f graph.yaml -t=0 --allow-tmp-prefix",
        "apply --gapi yaml graph.yaml"
      })
  void takesMgmtsSpellings(String line) throws IOException {
    site.tend(line.split(" ", -1)).finish().succeeded();

    assertThat(site.path("conf")).hasContent("right");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          run graph.yaml --puppet site.pp          | give one graph
          run graph.yaml --tmp-prefix              | --prefix and --tmp-prefix exclude each other
          run graph.yaml --limit web1              | --limit needs --remote
          run graph.yaml --seeds none              | --seeds takes URLs with a scheme
          run graph.yaml --world zookeeper         | "zookeeper" is not installed
          run graph.yaml --gf paint                | must be one of dot, neato
          run graph.yaml --nop                     | did you mean --noop?
          run graph.yaml --var port                | --var takes NAME=VALUE
          apply missing.yaml                       | cannot read missing.yaml
          """)
  void refusesAMistakeBeforeAnythingChanges(String line, String message) throws IOException {
    TendResult ending = site.tend(line.split(" ", -1)).finish().failed();

    assertThat(ending.log()).contains(message);
    assertThat(ending.out()).isEmpty();
    assertThat(site.path("conf")).doesNotExist();
  }

  @Test
  void variablesOnTheCommandLineStayAsTypedAndTheLastWins() throws IOException {
    site.write("vars.yaml", "{a: file, c: file}");
    site.resources("file: [{name: $DIR/conf, content: !text '{{ a }} {{ b }} {{ c }}'}]");

    site.apply("--var", "a=1", "--var=b=${HOME},x=\"y\"", "--var", "a=@2", "--vars-file=vars.yaml")
        .succeeded();

    assertThat(site.path("conf")).hasContent("@2 ${HOME},x=\"y\" file");
  }

  @Test
  void theHostnameFlagBeatsTheGraphs() throws IOException {
    site.write(
        GRAPH,
        "{graph: g, hostname: own, resources: {file: [{name: $DIR/conf, content: !fact hostname}]}}");
    site.apply().succeeded();
    assertThat(site.path("conf")).hasContent("own");

    site.apply("--hostname", "given").succeeded();
    assertThat(site.path("conf")).hasContent("given");
  }

  @Test
  void runWithNoopReportsDriftAndRepairsNothing() throws IOException {
    site.write("conf", "right");
    TendProcess tend = site.run("--noop");

    site.write("conf", "wrong");

    tend.awaitLog("would be changed").stop().succeeded();
    assertThat(site.path("conf")).hasContent("wrong");
  }

  @ParameterizedTest
  @CsvSource({"MGMT_CONVERGED_TIMEOUT, 0", "TEND_CONVERGED_TIMEOUT, 0", "MGMT_MAX_RUNTIME, 4"})
  void aVariableStandsInForAFlag(String name, String value) throws IOException {
    site.tend("run", GRAPH).env(name, value).finish().succeeded();

    assertThat(site.path("conf")).hasContent("right");
  }

  @Test
  void theHelpListsTheFlagsOfEveryShippedGapi() throws IOException {
    assertThat(site.tend("--help").withoutPrefixFlag().finish().succeeded().out())
        .contains("\n  run ");
    assertThat(site.tend("run", "--help").finish().succeeded().out())
        .containsSubsequence(
            "Usage: tend run", "--yaml=FILE", "-p, --puppet=MANIFEST", "--puppet-poll=N", "--gapi");
  }

  @Test
  void printsItsVersion() throws IOException {
    assertThat(site.tend("--version").finish().succeeded().out())
        .matches("tend \\d+\\.\\d+\\.\\d+\n");
  }
}
