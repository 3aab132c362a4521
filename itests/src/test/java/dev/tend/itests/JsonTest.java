package dev.tend.itests;

import static dev.tend.itests.harness.TestSite.GRAPH;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.TendCommand;
import dev.tend.itests.harness.TestSite;
import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** The keys of {@code --json} that are kept for ever. */
class JsonTest {
  @AutoClose private final TestSite site = new TestSite();

  private static List<String> rows(JsonNode list, String... keys) {
    return list.valueStream()
        .map(row -> Stream.of(keys).map(key -> row.required(key).toString()))
        .map(cells -> cells.collect(Collectors.joining(" ")).replace("\"", ""))
        .toList();
  }

  @Test
  void applyGivesAnActionAndAResultForEachResource() throws IOException {
    site.write("old", "old");
    site.write("unwanted", "");
    site.resources(
        """
        file:
        - {name: new, path: $DIR/new, notify: "exec[reload]"}
        - {name: old, path: $DIR/old, content: new}
        - {name: unwanted, path: $DIR/unwanted, state: absent}
        exec:
        - {name: reload, cmd: "true", refreshonly: true}
        - {name: bad, cmd: "false", before: "noop[blocked]"}
        noop: [{name: blocked}, {name: fine}]
        """);

    JsonNode json = site.apply("--json").failed().json();

    assertThat(json.required("noop").booleanValue()).isFalse();
    assertThat(rows(json.get("resources"), "kind", "name", "action", "result"))
        .containsExactlyInAnyOrder(
            "file new create changed",
            "file old update changed",
            "file unwanted remove removed",
            "exec reload refresh changed",
            "exec bad update failed",
            "noop blocked none skipped",
            "noop fine none unchanged");
  }

  @Test
  void graphGivesResourcesAndEdges() throws IOException {
    site.resources(
        """
        file:
        - {name: a, path: $DIR/d/a, notify: "exec[b]"}
        - {name: d, path: $DIR/d/}
        exec: [{name: b, cmd: "true"}]
        """);

    JsonNode json = site.tend("graph", GRAPH, "--format", "json").finish().succeeded().json();

    assertThat(rows(json.get("resources"), "kind", "name"))
        .containsExactly("file d", "file a", "exec b");
    assertThat(rows(json.get("edges"), "from", "to", "notify", "auto"))
        .containsExactlyInAnyOrder("file[d] file[a] false true", "file[a] exec[b] true false");
  }

  @ParameterizedTest
  @ValueSource(strings = {"apply", "run"})
  void aGraphThatFailsToLoadKeepsTheShape(String command) throws IOException {
    site.resources("noop: [{name: a, coment: x}]");

    JsonNode json = site.tend(command, GRAPH, "--json", "--noop").finish().failed().json();

    assertThat(json.required("noop").booleanValue()).isTrue();
    assertThat(json.required("healthy").booleanValue()).isFalse();
    assertThat(json.required("resources").values()).isEmpty();
    assertThat(json.required("error").asString()).contains("coment");
    assertThat(rows(json.get("problems"), "file", "line", "column"))
        .containsExactly("graph.yaml 3 20");
  }

  @Test
  void aMistakeOnTheCommandLineIsJsonToo() throws IOException {
    assertThat(site.apply("--json", "--nonsense").failed().json().get("error").asString())
        .contains("--nonsense");
  }

  @Test
  void validateSaysWhetherTheGraphIsValid() throws IOException {
    TendCommand validate = site.tend("validate", GRAPH, "--json");
    site.resources("noop: [{name: a}]");
    assertThat(validate.finish().succeeded().json().required("valid").booleanValue()).isTrue();

    site.resources("noop: [{}]");
    assertThat(validate.finish().failed().json().required("valid").booleanValue()).isFalse();
  }

  @Test
  void anyNameSurvives() throws IOException {
    site.resources("noop: [{name: \"q\\\"\\n\\e é🌱\"}]");

    assertThat(site.apply("--json").succeeded().json().at("/resources/0/name").asString())
        .isEqualTo("q\"\n\u001b é🌱");
  }
}
