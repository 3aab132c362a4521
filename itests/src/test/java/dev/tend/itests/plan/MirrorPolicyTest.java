package dev.tend.itests.plan;

import static dev.tend.itests.harness.TestSite.GRAPH;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tend.itests.harness.TendProcess;
import dev.tend.itests.harness.TestSite;
import java.io.IOException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Deleting the copy of what a source held is a removal. */
class MirrorPolicyTest {
  @AutoClose final TestSite site = new TestSite();

  @BeforeEach
  void declareMirror() throws IOException {
    site.shell("mkdir -p src/sub; for n in a b sub/c; do echo one > src/$n; done");
    site.resources("file: [{name: $DIR/copy/, source: src, recurse: true}]");
  }

  private String copies() throws IOException {
    return site.shell("cd copy; find . -type f -printf '%P\\n' | sort | xargs");
  }

  @Test
  void copiesOutlastASourceThatIsRewrittenAndGoOnceItIsQuiet() throws IOException {
    TendProcess tend = site.run();
    // Once the marker has been copied, the mirror has seen the source without its files.
    site.shell("rm -r src/*; echo new > src/marker");
    site.awaitContent("copy/marker", "new\n");
    site.shell("mkdir src/sub; for n in a sub/c; do echo two > src/$n; done");

    await().untilAsserted(() -> assertThat(copies()).isEqualTo("a marker sub/c"));
    assertThat(site.path("copy/sub/c")).hasContent("two");
    assertThat(tend.stop().succeeded().log()).containsOnlyOnce("remove:").contains("remove: b)");
  }

  @Test
  void aSourceThatHasBecomeEmptyNeedsApprovalWhileAStrayGoes() throws IOException {
    TendProcess tend = site.run();
    site.shell("rm src/a src/b src/sub/c");
    tend.awaitLog(site.expand("the source of file[$DIR/copy/] is empty"));
    site.write("copy/stray", "");
    await().untilAsserted(() -> assertThat(copies()).isEqualTo("a b sub/c"));

    site.command("tend:approve").succeeded();
    site.tend("wait").finish().succeeded();
    assertThat(copies()).isEmpty();
  }

  @Test
  void applyHoldsTooManyDeletionsAndMakesFewEnough() throws IOException {
    site.write("copy/was-never-in-the-source", "");
    site.apply("--max-removals", "0").succeeded();
    site.shell("rm -r src/b src/sub; echo new > src/sub");

    assertThat(site.tend("plan", GRAPH, "--max-removals", "1").finish().succeeded().out())
        .contains("note: 2 removals are more than");
    assertThat(site.apply("--max-removals", "1").failed().log()).contains("--approve-removals");
    assertThat(copies()).isEqualTo("a b sub/c");
    site.apply("--max-removals", "2").succeeded();
    assertThat(copies()).isEqualTo("a sub");
  }

  @Test
  void applyCopiesNothingFromASourceThatHasLostTooMuchAndBlocksWhatFollows() throws IOException {
    String mirror = "file:\n- {name: $DIR/copy/, source: src, recurse: true}\n";
    site.apply().succeeded();
    site.shell("rm src/b src/sub/c; echo two > src/a");
    site.resources(mirror + "- {name: $DIR/later, after: 'file[$DIR/copy/]'}");
    assertThat(site.apply("--max-removals", "1").failed().all())
        .contains("2 removals are more than", "nothing was copied or deleted");
    assertThat(site.shell("cat copy/a copy/b copy/sub/c | xargs")).isEqualTo("one one one");
    assertThat(site.path("later")).doesNotExist();
  }

  @Test
  void aPlanCannotJudgeAFileWhoseSourceLiesInAMirrorThatChangesFirst() throws IOException {
    site.resources(
        """
        file:
        - {name: $DIR/copy/, source: src, recurse: true}
        - {name: $DIR/second, source: copy/sub/c}
        """);
    site.apply().succeeded();
    site.write("src/sub/c", "two");
    assertThat(site.tend("plan", GRAPH).finish().succeeded().out())
        .contains(site.expand("? unknown file[$DIR/second]"));
  }

  @Test
  void aMirrorUnderNoopShowsItsDeletionsAndAsksForNoApproval() throws IOException {
    site.shell("mv src copy; mkdir src");
    site.resources("file: [{name: $DIR/copy/, source: src, recurse: true, meta: {noop: true}}]");

    assertThat(site.apply().succeeded().out()).contains("would be changed", "remove:");
    assertThat(copies()).isEqualTo("a b sub/c");
  }

  @Test
  void aNewMirrorOfAnEmptySourceNeedsApproval() throws IOException {
    site.shell("mv src copy; mkdir src");
    assertThat(site.apply().failed().log()).contains("is empty");
    assertThat(copies()).isEqualTo("a b sub/c");
    site.apply("--approve-removals").succeeded();
    assertThat(copies()).isEmpty();
  }
}
