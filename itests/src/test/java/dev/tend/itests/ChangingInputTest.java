package dev.tend.itests;

import static dev.tend.itests.harness.TestSite.GRAPH;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tend.itests.harness.TendProcess;
import dev.tend.itests.harness.TestSite;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Nothing is loaded or copied while a file that it reads is being written. */
class ChangingInputTest {
  private static final String RULES =
      """
      file:
      - {name: $DIR/live, %s, notify: ["exec[reload]"]}
      - {name: $DIR/other, content: '%s'}
      exec: [{name: reload, cmd: cat $DIR/live >> $DIR/reloads, shell: /bin/sh, refreshonly: true}]
      """;

  @AutoClose private final TestSite site = new TestSite();

  private OutputStream beginWriting(String name, String text) throws IOException {
    OutputStream writer = Files.newOutputStream(site.path(name));
    writer.write(text.getBytes(UTF_8));
    return writer;
  }

  private void awaitWaitingFor(String name) {
    String reason = site.path(name) + " is being written";
    await().untilAsserted(() -> assertThat(site.askShell("tend:status")).contains(reason));
  }

  @Test
  void aTemplateThatIsOpenIsNotDeployedWhateverElseIsSaved() throws IOException {
    site.write("rules.j2", "allow a\ndeny all\n");
    site.resources(RULES.formatted("content: !template rules.j2", "1"));
    site.run();

    try (OutputStream writer = beginWriting("rules.j2", "allow b\n")) {
      awaitWaitingFor("rules.j2");
      site.resources(RULES.formatted("content: !template rules.j2", "2"));
      site.overwriteAndAwaitRepair("other");
      assertThat(site.tend("status", "--json").finish().json().path("waiting").asString())
          .contains("rules.j2 is being written");
      assertThat(site.path("other")).hasContent("1");
      writer.write("deny all\n".getBytes(UTF_8));
    }
    site.awaitLines("reloads", 4);
    site.awaitContent("other", "2");

    Files.delete(site.path("rules.j2"));
    try (OutputStream writer = beginWriting("rules.j2", "allow c\n")) {
      awaitWaitingFor("rules.j2");
      writer.write("deny all\n".getBytes(UTF_8));
    }
    site.awaitLines("reloads", 6);
    assertThat(site.lines("reloads"))
        .containsExactly("allow a", "deny all", "allow b", "deny all", "allow c", "deny all");
  }

  @Test
  void applyWaitsForAnIncludeThatWasOpenBeforeItStarted() throws IOException {
    site.write(GRAPH, "graph: g\ninclude: '*.inc'\n");
    TendProcess tend;
    try (OutputStream writer = beginWriting("a.inc", "")) {
      tend = site.tend("apply", GRAPH).start().awaitLog("a.inc is being written");
      writer.write(site.expand("resources: {file: [{name: $DIR/a, content: x}]}").getBytes(UTF_8));
    }
    tend.awaitExit().succeeded();
    assertThat(site.path("a")).hasContent("x");
  }

  @Test
  void aGraphTemplateOrPlanThatEveryUserCanWriteToIsRefused() throws IOException {
    site.write("parts/t.j2", "x");
    site.resources("file: [{name: $DIR/a, content: !template parts/t.j2}]");
    site.tend("plan", GRAPH, "--out", "x.plan").finish().succeeded();

    site.shell("chmod 777 parts");
    assertThat(site.apply().failed().log())
        .contains("graph.yaml:3:", site.expand("chmod o-w $DIR/parts"));
    site.shell("chmod 1777 parts; chmod 666 x.plan " + GRAPH);
    assertThat(site.apply().failed().log()).contains(site.expand("chmod o-w $DIR/" + GRAPH));
    assertThat(site.tend("apply", "x.plan").finish().failed().log())
        .contains(site.expand("chmod o-w $DIR/x.plan"));
    assertThat(site.path("a")).doesNotExist();
  }

  @Test
  void aSourceThatIsOpenIsNotCopiedAndHoldsUpNoOtherFileOfItsFolder() throws IOException {
    site.write("tree/open", "old\n");
    site.write("tree/closed", "x");
    site.resources(
        RULES
            .formatted("source: tree/open", "1")
            .replace("$DIR/other, content: '1'", "$DIR/copy/, source: tree, recurse: true"));
    site.run();

    try (OutputStream writer = beginWriting("tree/open", "")) {
      site.shell("touch live copy/open");
      await().untilAsserted(() -> assertThat(site.askShell("tend:status")).contains("2 waiting"));
      awaitWaitingFor("tree/open");
      site.overwriteAndAwaitRepair("copy/closed");
      assertThat(site.shell("cat live copy/open")).isEqualTo("old\nold");
      writer.write("new\n".getBytes(UTF_8));
    }
    site.awaitContent("copy/open", "new\n");
    site.awaitLines("reloads", 2);
    assertThat(site.lines("reloads")).containsExactly("old", "new");
  }
}
