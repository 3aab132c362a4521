package dev.tend.itests;

import static dev.tend.itests.harness.Polling.await;
import static dev.tend.itests.harness.TestSite.GRAPH;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.TendProcess;
import dev.tend.itests.harness.TendResult;
import dev.tend.itests.harness.TestSite;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Edits to the graph, and to what it draws on, while Tend runs. */
class GraphSwitchTest {
  private static final String GOOD = "file: [{name: $DIR/conf, content: good}]";

  @AutoClose private final TestSite site = new TestSite();

  @Test
  void onlyWhatChangedRunsAgain() throws IOException {
    String graph =
        """
        exec:
        - {name: same, shell: /bin/sh, cmd: echo ran >> same}
        - {name: edited, shell: /bin/sh, cmd: echo %s >> edited, after: "exec[same]"}
        """;
    site.resources(graph.formatted("one"));
    TendProcess tend = site.run();

    site.resources(graph.formatted("two"));
    tend.awaitLog("converged: ", 2).stop().succeeded();

    assertThat(site.lines("same")).containsExactly("ran");
    assertThat(site.lines("edited")).containsExactly("one", "two");
  }

  @Test
  void aResourceThatLeavesTheGraphIsNeitherUndoneNorRepaired() throws IOException {
    site.resources("file: [{name: $DIR/conf, content: good}, {name: $DIR/left, content: was}]");
    TendProcess tend = site.run();
    site.resources(GOOD);
    tend.awaitLog("converged: ", 2);
    assertThat(site.path("left")).hasContent("was");

    site.write("left", "mine");
    site.overwriteAndAwaitRepair("conf");

    tend.stop().succeeded();
    assertThat(site.path("left")).hasContent("mine");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          exec: [{name: x, cmd: a, cmd: b}] | graph.yaml:4:28: .*cmd
          msg: [{name: x, boyd: a}]         | graph.yaml:4:19: .*boyd.*body
          """)
  void aBadKeyIsRefusedAtStartAndAsAnEdit(String mistake, String message) throws IOException {
    String bad = GOOD.replace("good", "bad") + "\n" + mistake;
    site.resources(bad);
    assertThat(site.start().awaitExit().failed().log()).containsPattern(message);
    assertThat(site.path("conf")).doesNotExist();

    site.resources(GOOD);
    TendProcess tend = site.run();
    site.resources(bad);

    assertThat(tend.awaitLog("was refused").log()).containsPattern(message);
    site.overwriteAndAwaitRepair("conf");
    assertThat(site.path("conf")).hasContent("good");
  }

  @Test
  void anEmptyBrokenOrDeletedGraphKeepsTheOldOneUntilItIsMended() throws IOException {
    site.resources(GOOD);
    TendProcess tend = site.run();

    site.write(GRAPH, "");
    tend.awaitLog("empty");
    site.overwriteAndAwaitRepair("conf");
    site.resources("file: [{name: $DIR/conf, contnet: bad}]");
    tend.awaitLog("graph.yaml:3:").awaitLog("did you mean \"content\"?");
    site.overwriteAndAwaitRepair("conf");
    Files.delete(site.path(GRAPH));
    tend.awaitLog("no such file");
    site.overwriteAndAwaitRepair("conf");

    site.resources(GOOD.replace("good", "mended"));
    site.awaitContent("conf", "mended");
  }

  @Test
  void theErrorOfARefusedEditIsPrintedOnce() throws IOException {
    site.resources(GOOD);
    TendProcess tend = site.run("--json");
    site.resources("file: [{name: $DIR/conf, contnet: bad}]");

    TendResult ending = tend.awaitLog("was refused").stop().succeeded();

    assertThat(ending.log()).containsOnlyOnce("contnet");
    assertThat(ending.json().get("healthy").asBoolean()).isFalse();
    assertThat(ending.json().get("error").asString()).contains("contnet");
  }

  @Test
  void followsIncludesVariablesTemplatesAndSources() throws IOException {
    site.write(
        GRAPH,
        """
        graph: test
        include: roles/*.yaml
        resources:
          file:
          - {name: $DIR/rendered, content: !template conf.j2}
          - {name: $DIR/copy, source: original}
        """);
    site.write("roles/a.yaml", "resources: {file: [{name: $DIR/a, content: one}]}");
    site.write("vars.yaml", "port: 80");
    site.write("conf.j2", "listen {{ port }}");
    site.write("original", "one");
    site.run("--vars-file", "vars.yaml");
    assertThat(site.path("rendered")).hasContent("listen 80");

    site.write("conf.j2", "bind {{ port }}");
    site.awaitContent("rendered", "bind 80");
    site.write("vars.yaml", "port: 81");
    site.awaitContent("rendered", "bind 81");
    site.write("original", "two");
    site.awaitContent("copy", "two");
    site.write("roles/a.yaml", "resources: {file: [{name: $DIR/a, content: two}]}");
    site.awaitContent("a", "two");
    site.write("roles/b.yaml", "resources: {file: [{name: $DIR/b, content: new}]}");
    site.awaitContent("b", "new");
  }

  @ParameterizedTest
  @ValueSource(strings = {"--no-watch", "--no-config-watch"})
  void aFlagKeepsTheFirstGraphButNotTheDrift(String flag) throws IOException {
    site.resources(GOOD);
    TendProcess tend = site.run(flag);

    site.resources(GOOD.replace("good", "edited"));
    site.overwriteAndAwaitRepair("conf");

    await().during(Duration.ofSeconds(1)).until(() -> !tend.log().contains("switched"));
    tend.stop().succeeded();
    assertThat(site.path("conf")).hasContent("good");
  }

  @Test
  void aResourceOfAMissingKindWaitsWhileTheOthersRun() throws IOException {
    site.resources(GOOD + "\nteapot: [{name: x}]");
    assertThat(site.apply().failed().log()).contains("graph.yaml:4:", "teapot", "not installed");
    assertThat(site.path("conf")).doesNotExist();

    TendResult ending = site.start("-t", "0", "--json").awaitExit().failed();

    assertThat(ending.resource("teapot[x]").get("state").asString()).isEqualTo("missing-kind");
    assertThat(site.path("conf")).hasContent("good");
  }
}
