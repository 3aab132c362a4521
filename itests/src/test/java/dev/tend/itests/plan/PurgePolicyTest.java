package dev.tend.itests.plan;

import static dev.tend.itests.harness.TestSite.GRAPH;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tend.itests.harness.TendProcess;
import dev.tend.itests.harness.TestSite;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Purging what a graph declared is a removal, and purging a stray is a repair. */
class PurgePolicyTest {
  @AutoClose final TestSite site = new TestSite();

  /** The folder d is purged, and an include declares its files, by mode only. */
  private void declareByInclude(String top, int files) throws IOException {
    site.shell("mkdir d; for i in $(seq " + files + "); do echo data > d/$i; done");
    site.write(
        GRAPH,
        top + "\ninclude: [parts/*.yaml]\nresources: {file: [{name: $DIR/d/, purge: true}]}");
    StringBuilder part = new StringBuilder("resources:\n  file:\n");
    for (int i = 1; i <= files; i++) {
      part.append("  - {name: $DIR/d/").append(i).append(", mode: 0644}\n");
    }
    site.write("parts/files.yaml", part.toString());
  }

  private void assertFilesWithData(int count) throws IOException {
    assertThat(site.shell("grep -rx data d | wc -l")).isEqualTo(String.valueOf(count));
  }

  private void awaitGone(String name) {
    await().untilAsserted(() -> assertThat(site.path(name)).doesNotExist());
  }

  @Test
  void filesWhoseIncludeIsAwayAreHeldWhileAStrayGoes() throws IOException {
    declareByInclude("graph: g", 30);
    TendProcess tend = site.run();
    site.shell("mv parts/files.yaml away");
    tend.awaitLog("30 removals are more than --max-removals (20)");
    site.write("d/stray", "");
    awaitGone("d/stray");
    assertFilesWithData(30);

    site.shell("mv away parts/files.yaml");
    site.tend("wait").finish().succeeded();
    assertFilesWithData(30);

    site.shell("mv parts/files.yaml away");
    site.tend("wait").finish().failed();
    tend.stop();
    site.start().awaitLog("removals are held");
    assertThat(site.tend("status").finish().out())
        .contains(site.expand("held         file[$DIR/d/7]"));
    assertFilesWithData(30);
    site.command("tend:approve").succeeded();
    site.tend("wait").finish().succeeded();
    assertThat(site.path("d")).isEmptyDirectory();
  }

  @Test
  void eachFileOfADroppedFolderCounts() throws IOException {
    site.shell("mkdir -p d/sub/deep; for i in $(seq 30); do echo data > d/sub/deep/$i; done");
    String purge = "file:\n- {name: $DIR/d/, purge: true, recurse: true}\n";
    site.resources(purge + "- {name: $DIR/d/sub/}");
    site.apply().succeeded();
    site.resources(purge);

    assertThat(site.apply().failed().log()).contains("31 removals are more than");
    assertFilesWithData(30);
    site.apply("--approve-removals").succeeded();
    assertThat(site.path("d/sub/deep")).isEmptyDirectory();
  }

  @Test
  void droppedFilesAreKnownWhenTheirFolderIsWrittenThroughALink() throws IOException {
    declareByInclude("graph: g", 30);
    site.apply().succeeded();
    site.shell("ln -s . link");
    site.write(GRAPH, "graph: g\nresources: {file: [{name: $DIR/link/d/, purge: true}]}");

    assertThat(site.apply().failed().log()).contains("30 removals are more than");
    assertFilesWithData(30);
    site.apply("--approve-removals").succeeded();
    assertThat(site.path("d")).isEmptyDirectory();
  }

  @Test
  void applyKnowsTheLastGraphFromTheLedgerAndChangesNothingWithoutApproval() throws IOException {
    declareByInclude("graph: g", 3);
    site.apply().succeeded();
    site.write("parts/files.yaml", "resources: {file: [{name: $DIR/other}]}");

    assertThat(site.apply("--max-removals", "2").failed().log())
        .contains("3 removals are more than", "nothing was changed");
    assertThat(site.path("other")).doesNotExist();
    assertThat(site.tend("plan", GRAPH, "--max-removals", "2").finish().succeeded().out())
        .contains("remove: 3 entries", "note: 3 removals are more than");
    assertFilesWithData(3);
    site.apply("--approve-removals").succeeded();
    assertThat(site.path("d")).isEmptyDirectory();
  }

  @Test
  void applyHoldsWhatIsDroppedByTheEditThatAddsThePurge() throws IOException {
    declareByInclude("graph: g", 3);
    site.write(GRAPH, "graph: g\ninclude: [parts/*.yaml]");
    site.apply().succeeded();
    site.write(GRAPH, "graph: g\nresources: {file: [{name: $DIR/d/, purge: true}]}");
    assertThat(site.apply("--max-removals", "2").failed().log())
        .contains("3 removals are more than", "nothing was changed");
    assertFilesWithData(3);
    site.apply("--max-removals", "3").succeeded();
    assertThat(site.path("d")).isEmptyDirectory();
  }

  @Test
  void oneApplyPurgesWhatAnUndoLeavesAndCountsEachFileOnce() throws IOException {
    declareByInclude("graph: g\non_remove: undo", 2);
    site.shell("chmod 644 d/1; chmod 600 d/2");
    site.apply().succeeded();
    site.shell("rm parts/files.yaml");

    assertThat(site.tend("plan", GRAPH).finish().succeeded().out())
        .contains("remove: 2 entries")
        .doesNotContain("stays");
    site.apply("--max-removals", "2").succeeded();
    assertThat(site.path("d")).isEmptyDirectory();
  }

  @Test
  void theFilesOfWithdrawnExportsCountAsRemovals() throws IOException {
    String graph =
        """
        graph: g
        resources: {file: [{name: $DIR/d/, purge: true}%s]}
        collect: [{kind: file, pattern: $DIR/d/}]
        """;
    site.write(
        GRAPH, graph.formatted(", {name: '@@/a', content: data}, {name: '@@/b', content: data}"));
    TendProcess tend = site.start("--max-removals", "1");
    site.awaitContent("d/a", "data");
    site.awaitContent("d/b", "data");

    site.write(GRAPH, graph.formatted(""));
    tend.awaitLog("2 removals are more than");
    assertFilesWithData(2);
  }

  @Test
  void aPurgeThatAnEditAddsWaitsForTheRestOfThatEdit() throws IOException {
    site.write("d/1", "data");
    site.write("d/stray", "");
    site.resources("file: [{name: $DIR/d/}]");
    TendProcess tend = site.run();

    String purge = "file:\n- {name: $DIR/d/, purge: true}\n- {name: $DIR/d/marker}\n";
    site.resources(purge);
    site.awaitContent("d/marker", "");
    site.resources(purge + "- {name: $DIR/d/1}");

    awaitGone("d/stray");
    assertFilesWithData(1);
    tend.stop().succeeded();
  }

  @Test
  void savingAnEqualGraphDoesNotPutARemovalOff() throws IOException {
    declareByInclude("graph: g", 1);
    site.run();
    String graph = Files.readString(site.path(GRAPH));
    site.shell("rm parts/files.yaml");

    await()
        .pollInterval(Duration.ofMillis(300))
        .untilAsserted(() -> {
          site.write(GRAPH, "#\n".repeat((int) (System.nanoTime() & 3)) + graph);
          assertThat(site.path("d/1")).doesNotExist();
        });
  }

  @Test
  void whatTheGraphIsMadeFromIsNeverPurgedNotEvenByASavedPlan() throws IOException {
    site.shell("mkdir -m 755 d d/deploy d/tree d/real; ln -s real d/link; ln -s d alias");
    for (String name : List.of("t.j2", "secret", "tree/a", "real/b", "deploy/notes", "stray")) {
      site.write("d/" + name, "some text");
    }
    site.write("d/vars.yaml", "word: w");
    site.write("d/part.yaml", "resources: {file: [{name: $DIR/alias/declared}]}");
    site.write(
        "d/site.yaml",
        """
        graph: g
        include: [part.yaml]
        resources:
          file:
          - {name: $DIR/d/, purge: true, recurse: true, force: true}
          - {name: $DIR/text, content: !template t.j2}
          - {name: $DIR/private, content: !secret {file: secret}}
          - {name: $DIR/tree/, source: tree, recurse: true}
          - {name: $DIR/b, source: link/b}
        """);
    site.write("d/declared", "mine");
    String kept = site.shell("find d ! -name stray | sort");

    site.tend("plan", "d/site.yaml", "--vars-file", "d/vars.yaml", "--out", "site.plan")
        .with("--deploy-dir", "d/deploy")
        .finish()
        .succeeded();
    assertThat(
            site.tend("apply", "site.plan", "--deploy-dir", "d/deploy").finish().succeeded().log())
        .contains(site.expand("keeps $DIR/d/site.yaml, because the graph needs it"));

    assertThat(site.shell("find d | sort")).isEqualTo(kept);
    assertThat(site.path("d/declared")).hasContent("mine");
  }

  @Test
  void nothingIsDeletedThroughAPathThatABlankVariableHasShortened() throws IOException {
    site.write("srv/shop/index", "");
    site.resources(
        """
        file:
        - {name: !text "$DIR/srv/{{ site }}/", state: absent, recurse: true}
        - {name: $DIR/a/../b/, purge: true}
        - {name: $DIR/copy/, source: !text "$DIR/srv/{{ site }}/", recurse: true}
        """);
    site.write("vars.yaml", "site: ''");
    assertThat(site.apply("--vars-file", "vars.yaml").failed().log())
        .contains(
            "graph.yaml:4:", "graph.yaml:5:", "graph.yaml:6:", "an empty part", "\"..\" part");
    assertThat(site.path("srv/shop/index")).exists();
  }
}
