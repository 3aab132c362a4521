package dev.tend.itests.plan;

import static dev.tend.itests.harness.Polling.await;
import static dev.tend.itests.harness.TestSite.GRAPH;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.TendResult;
import dev.tend.itests.harness.TestSite;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class PlanTest {
  @AutoClose final TestSite site = new TestSite();

  private TendResult plan(String... flags) throws IOException {
    return site.tend("plan", GRAPH).with(flags).finish();
  }

  @Test
  void aMissingFileIsToBeCreatedAndNothingIsWritten() throws IOException {
    String user = site.shell("id -u").strip();
    site.resources("file: [{name: $DIR/a, content: x, mode: '0640', owner: '" + user + "'}]");

    assertThat(plan("--detailed-exitcodes").exitedWith(2).out())
        .contains(site.expand("+ create file[$DIR/a]"), "0640", "plan: 1 to create, 0 unchanged");
    assertThat(site.shell("ls -A")).isEqualToIgnoringWhitespace(GRAPH);
    assertThat(site.apply("--noop").succeeded().out()).contains("would be created");
    assertThat(site.path("a")).doesNotExist();
  }

  @Test
  void changesToTheHostsExportsAreShownAndNotMade() throws IOException {
    site.resources("noop: [{name: '@@same'}, {name: '@@gone'}]");
    assertThat(plan().succeeded().out()).contains("+ create the export noop[gone]");
    assertThat(site.path("prefix")).doesNotExist();
    site.apply().succeeded();
    site.resources("noop: [{name: '@@same'}, {name: '@@new'}]");
    assertThat(plan("--detailed-exitcodes", "--out", "p.plan").exitedWith(2).out())
        .contains("- remove the export noop[gone]", "+ create the export noop[new]")
        .doesNotContain("same");
    site.tend("apply", "p.plan").finish().succeeded();
    assertThat(plan().succeeded().out()).contains("nothing to do");
  }

  @Test
  void everyFormatShowsTheChangeAndItsRefresh() throws IOException {
    site.write("a", "one\r\ntwo\n");
    site.resources(
        """
        file: [{name: $DIR/a, content: "one\\n\\e[2Jtwo", notify: "exec[reload]"}]
        exec: [{name: reload, cmd: touch $DIR/ran, refreshonly: true}]
        """);

    assertThat(plan("--show-diff").succeeded().out())
        .containsSubsequence(
            "~ update file[",
            "-one\\x0d\n",
            "+\\x1b[2Jtwo\n",
            "\\ No newline at end of file",
            "> refresh exec[reload]",
            "plan: 1 to update, 1 to refresh, 0 unchanged")
        .doesNotContain("\u001b", "\r");
    TendResult json = plan("--show-diff", "--json").succeeded();
    assertThat(json.json().required("noop").asBoolean()).isTrue();
    assertThat(json.resource("exec[reload]").required("action").asString()).isEqualTo("refresh");
    assertThat(json.json().at("/resources/0/diffs/0/unified/1").asString()).isEqualTo("-one\r");
    assertThat(json.json().at("/operations/1/after")).hasToString("[0]");
    assertThat(plan("--format", "dot").succeeded().out()).contains("refresh exec[reload]", "->");
    assertThat(plan("--format", "svg").succeeded().out()).contains("<svg", "refresh exec[reload]");
    assertThat(site.tend("plan", GRAPH).onTerminal().finish().succeeded().out())
        .contains("\u001b[33m~ update");
    assertThat(site.path("ran")).doesNotExist();
  }

  @Test
  void aFailedCheckEndsWithOneAndSavesNothing() throws IOException {
    site.resources("file: [{name: $DIR/a, source: $DIR/missing}]");

    TendResult ending = plan("--out", "x.plan").failed();

    assertThat(ending.out()).contains("! failed file[", "missing", "1 failed");
    assertThat(ending.log()).contains("not saved");
    assertThat(site.path("x.plan")).doesNotExist();
  }

  @Test
  void secretsShowNowhere() throws IOException {
    site.write("a", "old-hunter2\n");
    site.write("token", "new-hunter2\n");
    UndoableGraphs.undoable(
        site, "file: [{name: $DIR/a, mode: 0644, content: !secret {file: token}}]");
    String id = "file[$DIR/a]";

    for (TendResult ending :
        List.of(
            plan("--show-diff", "--verbose", "--out", "x.plan"),
            plan("--show-diff", "--json"),
            plan("--format", "dot"),
            site.tend("apply", "x.plan").finish(),
            plan("--destroy", "--show-diff"),
            site.tend("ledger", "list", "--json").finish(),
            site.tend("ledger", "show", id).finish())) {
      assertThat(ending.succeeded().all())
          .contains(site.expand("$DIR/a"))
          .doesNotContain("hunter2");
    }
    assertThat(Files.readString(site.path("x.plan"))).doesNotContain("hunter2");
    assertThat(site.path("a")).hasContent("new-hunter2");
  }

  @Test
  void worksBesideARunAndLeavesTheTreeAndThePrefixUntouched() throws IOException {
    UndoableGraphs.files(site, "ab");
    site.run("--no-watch");
    UndoableGraphs.files(site, "ac");
    // The history is written behind the changes.
    await()
        .untilAsserted(
            () -> assertThat(site.tend("ledger", "list").finish().out().lines()).hasSize(2));
    // SQLite's readers note their place in the -shm files.
    String state = "find . -type f ! -name '*-shm' -printf '%p %T@ ' -exec cksum {} ';' | sort";
    String before = site.shell(state);

    assertThat(plan().succeeded().out()).contains("1 to create, 1 to remove, 2 unchanged");
    assertThat(site.shell(state)).isEqualTo(before);
  }

  @Test
  void aChainIsUndoneFromItsEnd() throws IOException {
    UndoableGraphs.undoable(
        site,
        """
        file: [{name: $DIR/d/}, {name: $DIR/d/f, content: x}]
        exec: [{name: s, cmd: 'true', undocmd: test -f $DIR/d/f, after: 'file[$DIR/d/f]'}]
        """);
    site.apply().succeeded();
    UndoableGraphs.files(site, "");
    String[] order = {"exec[s]", "/d/f]", "/d/]"};
    assertThat(plan("--max-removals", "2").succeeded().out())
        .containsSubsequence(order)
        .contains("3 removals are more than --max-removals (2)");
    assertThat(site.apply("--approve-removals").succeeded().out()).containsSubsequence(order);
    assertThat(site.path("d")).doesNotExist();
  }

  @Test
  void whatReferredToAFileIsRewrittenBeforeThatGoesAndItsFailureKeepsIt() throws IOException {
    UndoableGraphs.undoable(
        site,
        """
        file:
        - {name: $DIR/b, content: b}
        - {name: $DIR/a, content: include b, after: "file[$DIR/b]"}
        """);
    site.apply().succeeded();
    UndoableGraphs.undoable(
        site, "file: [{name: $DIR/a, content: alone, validate: test -f $DIR/ok -a -f %}]");

    assertThat(plan().succeeded().out()).containsSubsequence("~ update", "/a]", "- remove", "/b]");
    site.apply().failed();
    assertThat(site.path("b")).exists();
    site.write("ok", "");
    assertThat(site.apply().succeeded().out()).containsSubsequence("/a]: changed", "/b]: removed");
    assertThat(site.path("b")).doesNotExist();
  }
}
