package dev.tend.itests;

import static dev.tend.itests.harness.TestSite.GRAPH;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.TendResult;
import dev.tend.itests.harness.TestSite;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** {@code validate}. */
class ValidateTest {
  @AutoClose private final TestSite site = new TestSite();

  private TendResult validate(String... flags) throws IOException {
    return site.tend("validate", GRAPH).with(flags).finish();
  }

  @Test
  void neitherJudgesNorTouchesTheMachine() throws IOException {
    site.resources("file: [{name: $DIR/conf, source: /no/such/source, owner: tend-nobody}]");

    assertThat(validate().succeeded().out()).isEqualTo("valid: graph \"test\", 1 resource\n");
    assertThat(site.shell("ls -A")).isEqualTo(GRAPH);
  }

  @Test
  void reportsEveryErrorInOneGo() throws IOException {
    site.resources(
        """
        file:
        - {name: /a, contnet: x}
        - {name: /b, content: !var missing}
        - {name: /c, after: "exec[nowhere]"}
        - {name: /d, mode: 999}
        """);

    assertThat(validate().failed().log().lines())
        .satisfiesExactly(
            line -> assertThat(line).startsWith("graph.yaml:4:16: ").endsWith("\"content\"?"),
            line -> assertThat(line).startsWith("graph.yaml:5:").contains("missing"),
            line -> assertThat(line).startsWith("graph.yaml:6:").contains("exec[nowhere]"),
            line -> assertThat(line).startsWith("graph.yaml:7:").contains("mode"),
            line -> assertThat(line).isEqualTo("4 errors"));
  }

  @Test
  void readsAGraphAsWindowsSavesItAndAsJson() throws IOException {
    String graph = "\ufeffgraph: é\r\nresources:\r\n  noop:\r\n  - name: a\r\n";
    Files.writeString(site.path(GRAPH), graph, StandardCharsets.UTF_16LE);
    site.write(
        "graph.json", "{\"graph\": \"é\",\n\t\"resources\": {\"noop\": [{\"name\": \"a\"}]}}");

    assertThat(validate().succeeded().out())
        .isEqualTo("valid: graph \"é\", 1 resource\n")
        .isEqualTo(site.tend("validate", "graph.json").finish().succeeded().out());
  }

  @Test
  void namesACycleInFull() throws IOException {
    site.resources(
        """
        noop:
        - {name: a, before: "noop[b]"}
        - {name: b, before: "noop[c]"}
        - {name: c, before: "noop[a]"}
        """);

    assertThat(validate().failed().log()).contains("cycle", "noop[a]", "noop[b]", "noop[c]");
  }

  @Test
  void refusesTwoOwnersOfOnePath() throws IOException {
    site.resources("file: [{name: a, path: /x/y}, {name: b, path: /x//y}]");

    assertThat(validate().failed().log()).contains("file[a]", "file[b]", "/x/y");
  }

  @Test
  void takesAnotherHostsView() throws IOException {
    site.write("facts.yaml", "os: {family: plan9}");
    site.resources("noop: [{name: a, when: facts.os.family == 'plan9'}]");

    assertThat(validate().succeeded().out()).contains("0 resources");
    assertThat(validate("--facts", "facts.yaml").succeeded().out()).contains("1 resource");
  }
}
