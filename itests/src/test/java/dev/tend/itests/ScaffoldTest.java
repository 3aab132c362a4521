package dev.tend.itests;

import static dev.tend.itests.harness.Polling.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.ProjectPaths;
import dev.tend.itests.harness.TendProcess;
import dev.tend.itests.harness.TendResult;
import dev.tend.itests.harness.TestSite;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** From nothing to a live plugin. */
class ScaffoldTest {
  @AutoClose private final TestSite site = new TestSite();

  private TendResult scaffold(String... words) throws IOException {
    return site.tend("scaffold").with(words).finish();
  }

  /** As on a desktop: a generous umask, and whichever Java is the default. */
  private String build(String project, String variables) throws IOException {
    return site.shell("umask 002; unset JAVA_HOME; " + variables + " '" + project + "/build'");
  }

  @Test
  void aKindBuildsAfterAMoveAndGoesLiveInARunningTend() throws IOException {
    TendResult ending = scaffold("resource", "my-note", "it's new/note").succeeded();
    assertThat(ending.out()).contains("it'\\''s new/note'", "./build", "cp target/my-note.jar ");
    site.shell("mv it*/note 'moved é'; mkdir -m 755 deploy");

    assertThat(build("moved é", "")).contains("Tests run: 9, Failures: 0").doesNotContain("WARN");
    assertThat(site.shell("cd moved*; find target -name '*.jar'")).isEqualTo("target/my-note.jar");
    site.tend("validate", "moved é/example.yaml", "--deploy-dir", "moved é/target")
        .finish()
        .succeeded();

    site.resources("my-note: [{name: n, path: $DIR/note, text: kept}]");
    TendProcess tend = site.run("--deploy-dir", "deploy");
    site.shell("umask 002; cp moved*/target/*.jar deploy/");
    site.awaitContent("note", "kept");
    site.overwriteAndAwaitRepair("note");
    tend.stop().succeeded();
  }

  @Test
  void aGapiNamedAfterAKeywordBuildsAgainstAnotherDistributionAndFollowsItsInput()
      throws IOException {
    site.shell(
        "cp -R '" + ProjectPaths.DISTRIBUTION + "' 'my tend é'; mkdir -m 755 deploy project");
    scaffold("gapi", "class", "project").succeeded();
    // As in a fresh clone, for git ignores the link.
    Files.delete(site.path("project/.tend"));
    assertThat(site.shell("! TEND_HOME=deploy project/build")).contains("set TEND_HOME");

    assertThat(build("project", "TEND_HOME='my tend é'")).contains("Tests run: 4, Failures: 0");
    site.shell("cp project/target/*.jar deploy/");
    site.tend("validate", "--gapi", "class", "project/example.txt", "--deploy-dir", "deploy")
        .finish()
        .succeeded();

    site.write("links", "$DIR/link -> one\n");
    TendProcess tend =
        site.tend("run", "--gapi", "class", "links", "--deploy-dir", "deploy").start();
    awaitLink("one");
    Files.delete(site.path("link"));
    awaitLink("one");
    site.write("links", "# a comment\nnonsense\n");
    tend.awaitLog("links:2:1: write a link as");
    site.write("links", "$DIR/link -> two\n");
    awaitLink("two");
    tend.stop().succeeded();
  }

  private void awaitLink(String target) {
    await()
        .ignoreExceptions()
        .until(() -> Files.readSymbolicLink(site.path("link")).equals(Path.of(target)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          resource file new          | is built in
          gapi yaml new              | is built in
          resource note full         | is not empty
          """)
  void refusesAndWritesNothing(String words, String message) throws IOException {
    site.write("full/.own", "mine");

    assertThat(scaffold(words.split(" ")).failed().log()).contains(message);

    assertThat(site.shell("find . | sort")).isEqualTo(".\n./full\n./full/.own");
    assertThat(site.path("full/.own")).hasContent("mine");
  }

  @Test
  void leavesNothingBehindWhenTheDiskFillsUp() throws IOException {
    site.script(
        "tend", "'" + ProjectPaths.DISTRIBUTION + "/bin/tend' \"$@\" || ls -A small; exit 1");

    TendResult ending =
        site.tend("scaffold", "resource", "note", "small/new")
            .program("./tend")
            .confinedAfter("mkdir small; mount -t tmpfs -o size=8k none small")
            .finish();

    assertThat(ending.failed().log()).contains("No space left");
    assertThat(ending.out()).isEmpty();
  }
}
