package dev.tend.itests.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.TendProcess;
import dev.tend.itests.harness.TestSite;
import dev.tend.itests.plugins.BrokenJar;
import dev.tend.itests.plugins.PluginJar;
import dev.tend.itests.plugins.sample.PluginFault;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** What {@code run} and the one-pass commands make of a deploy folder. */
class DeployFolderTest {
  private static final String[] DEPLOY = {"--deploy-dir", "$DIR/deploy"};

  @AutoClose private final TestSite site = new TestSite();

  @Test
  void aPluginThatImportsTheSystemdClientStartsItsFeature() throws IOException {
    PluginJar.usingKitAndSystemd().copyTo(site.path("deploy/unit-state.jar"));
    site.resources("unit_state: [{name: $DIR/state, unit: getty@}]");

    assertThat(
            site.tend("validate", TestSite.GRAPH, "--deploy-dir", "deploy").finish().failed().all())
        .contains("a template cannot run");
  }

  private final Path jar = site.path("deploy/stamp.jar");

  @BeforeEach
  void declareOneStamp() throws IOException {
    site.resources("stamp:\n- {name: a, path: $DIR/a}");
  }

  @Test
  void halfAJarIsNeverStartedAndTheWholeOneLoadsUnaided() throws IOException {
    Files.createDirectory(site.path("deploy"));
    TendProcess tend = site.run(DEPLOY);

    byte[] rest = writeHalfOf(PluginJar.kind("1"));
    tend.awaitLog("stamp.jar is refused: it is not a complete jar");
    assertThat(site.path("a")).doesNotExist();
    Files.write(jar, rest, StandardOpenOption.APPEND);
    site.awaitContent("a", "1");

    rest = writeHalfOf(PluginJar.kind("2"));
    tend.awaitLog("sample 1.0.0 keeps serving");
    site.overwriteAndAwaitRepair("a");
    Files.write(jar, rest, StandardOpenOption.APPEND);
    site.awaitContent("a", "2");
    tend.stop().succeeded();
  }

  @Test
  void aPluginKeepsServingOnceTendsTemporaryFolderIsDeleted() throws IOException {
    Files.createDirectory(site.path("tmp"));
    PluginJar.kind("1").copyTo(jar);
    TendProcess tend =
        site.tend("run", TestSite.GRAPH)
            .with(DEPLOY)
            .env("TMPDIR", "$DIR/tmp")
            .start()
            .awaitConverged();

    site.shell("rm -r tmp/tend-*");
    PluginJar.kind("2").copyTo(jar);

    tend.awaitLog("temporary folder has been deleted");
    site.overwriteAndAwaitRepair("a");
    assertThat(site.path("a")).hasContent("1");
  }

  @Test
  void aTemporaryFolderThatOthersCanChangeIsPassedOver() throws IOException {
    site.shell("mkdir -m 777 open; mkdir open/tmp");
    site.resources("exec: [{name: look, cmd: [sh, -c, 'ls -A $DIR/open/tmp > $DIR/seen']}]");

    site.tend("apply", TestSite.GRAPH).env("TMPDIR", "$DIR/open/tmp").finish().succeeded();

    assertThat(site.path("seen")).isEmptyFile();
  }

  /** Returns the other half. */
  private byte[] writeHalfOf(PluginJar plugin) throws IOException {
    byte[] whole = plugin.bytes();
    Files.write(jar, Arrays.copyOf(whole, whole.length / 2));
    return Arrays.copyOfRange(whole, whole.length / 2, whole.length);
  }

  @Test
  void theVersionThatWorkedServesAfterARestartUntilItsFileIsDeleted() throws IOException {
    PluginJar.kind("1").copyTo(jar);
    TendProcess first = site.run(DEPLOY);
    PluginJar.kind("2").copyTo(jar);
    site.awaitContent("a", "2");
    PluginJar.kind("3").failingIn("start", PluginFault.ERROR).copyTo(jar);
    first.awaitLog("badly out of sorts").stop().succeeded();
    site.write("a", "spoiled");

    TendProcess second =
        site.run(DEPLOY).awaitLog("badly out of sorts; sample 1.0.0 keeps serving");
    assertThat(site.path("a")).hasContent("2");
    JsonNode plugin =
        site.tend("status", "--json").finish().succeeded().json().required("plugins").get(0);
    assertThat(plugin.required("error").asString()).contains("badly out of sorts");
    assertThat(site.tend("status").finish().out())
        .contains("plugin stamp.jar: refused: it failed to activate");
    site.tend("validate", TestSite.GRAPH).with(DEPLOY).finish().succeeded();
    second.stop().succeeded();

    Files.delete(jar);
    site.apply(DEPLOY).failed();
    Files.write(jar, BrokenJar.NOT_A_ZIP.bytes());
    assertThat(site.apply(DEPLOY).failed().log()).doesNotContain("keeps serving");
  }

  @Test
  void onePassCommandsSeeThePluginsBesideARunningTend() throws IOException {
    PluginJar.kind("1").copyTo(jar);
    PluginJar.gapi("1").copyTo(site.path("deploy/listing.jar"));
    site.write("graph.list", "stamp b path=$DIR/b");
    TendProcess tend = site.run(DEPLOY);

    site.tend("validate", TestSite.GRAPH).with(DEPLOY).finish().succeeded();
    assertThat(site.tend("kinds", "stamp").with(DEPLOY).finish().succeeded().out())
        .contains("in_check");
    assertThat(site.tend("graph", "graph.list").with(DEPLOY).finish().succeeded().out())
        .contains("stamp[b]");
    site.tend("apply", "graph.list", "--prefix", "$DIR/other")
        .env("TEND_DEPLOY_DIR", "$DIR/deploy")
        .finish()
        .succeeded();
    assertThat(site.path("b")).hasContent("1");

    assertThat(site.tend("validate", TestSite.GRAPH).finish().failed().log()).contains("stamp");
    PluginJar.kind("2").copyTo(jar);
    site.awaitContent("a", "2");
    tend.stop().succeeded();
  }

  @Test
  void aFolderMayAppearLaterAndBeReplaced() throws IOException {
    TendProcess tend = site.run("--deploy-dir", "$DIR/later/deploy").awaitLog("does not exist");

    PluginJar.kind("1").copyTo(site.path("later/deploy/stamp.jar"));
    site.awaitContent("a", "1");

    PluginJar.kind("2").copyTo(site.path("next/deploy/stamp.jar"));
    site.shell("mv later earlier; mv next later");
    site.awaitContent("a", "2");
    PluginJar.kind("3").copyTo(site.path("later/deploy/stamp.jar"));
    site.awaitContent("a", "3");

    site.shell("rm -r later");
    tend.awaitLog("stamp.jar: unloaded").stop().succeeded();
  }

  @ParameterizedTest
  @CsvSource({"current, /deploy", "current/deploy, ''"})
  void aFolderMayBeSwappedThroughALink(String named, String below) throws IOException {
    PluginJar.kind("1").copyTo(site.path("one/deploy/stamp.jar"));
    PluginJar.kind("2").copyTo(site.path("two/deploy/stamp.jar"));
    site.shell("ln -s one" + below + " current");
    site.run("--deploy-dir", named);

    site.shell("ln -s two" + below + " next; mv -T next current");
    site.awaitContent("a", "2");
    PluginJar.kind("3").copyTo(site.path("two/deploy/stamp.jar"));
    site.awaitContent("a", "3");
  }

  @Test
  void aJarMayBeALinkToAFileThatIsBuiltLater() throws IOException {
    site.shell(
        "mkdir deploy; ln -s ../target/built.jar deploy/stamp.jar; ln -s loop.jar deploy/loop.jar");
    site.run(DEPLOY)
        .awaitLog("stamp.jar is refused: it is a link to nothing")
        .awaitLog("loop.jar leads through links that never end");

    for (String edition : List.of("1", "2")) {
      PluginJar.kind(edition).copyTo(site.path("target/built.jar"));
      site.awaitContent("a", edition);
    }
  }

  @Test
  void pluginsThatHangForEverHoldUpNeitherTheOthersNorTheEnd() throws IOException {
    PluginJar.kind("1").failingIn("stop", PluginFault.HANG).copyTo(jar);
    TendProcess tend = site.run(DEPLOY);
    PluginJar.kind("2").copyTo(jar);
    site.awaitContent("a", "2");

    site.resources(
        """
        stamp:
        - {name: a, path: $DIR/a}
        - {name: stuck, path: $DIR/stuck, in_check: hang, meta: {timeout: 100}}
        """);
    PluginJar.kind("3").failingIn("start", PluginFault.HANG).copyTo(jar);
    site.overwriteAndAwaitRepair("a");
    tend.awaitLog("stamp.jar is refused: it hangs").awaitLog("stamp[stuck]: failed");
    declareOneStamp();
    tend.awaitLog("switched to ", 2);
    PluginJar.kind("4").copyTo(jar);

    site.awaitContent("a", "4");
    tend.stop().succeeded();
  }

  @Test
  void onlyVerboseShowsAStackTrace() throws IOException {
    PluginJar.kind("1").failingIn("stop", PluginFault.THROW).copyTo(jar);
    for (BrokenJar broken : BrokenJar.values()) {
      Files.write(site.path("deploy/" + broken + ".jar"), broken.bytes());
    }
    site.resources(
        """
        stamp:
        - {name: a, path: $DIR/a, in_check: error}
        - {name: b, path: $DIR/b, in_action: stray}
        """);

    TendProcess tend = site.run(DEPLOY);
    Files.delete(jar);
    String log = tend.awaitLog("stamp.jar: unloaded").stop().all();

    assertThat(log)
        .contains("the thread \"stray\" died of java.lang.StackOverflowError")
        .doesNotContainPattern("\\sat \\S+\\(")
        .doesNotContain("Exception in thread");
    for (BrokenJar broken : BrokenJar.values()) {
      assertThat(log.lines().filter(line -> line.contains(" " + broken + ".jar is refused")))
          .singleElement()
          .asString()
          .contains(broken.cause);
    }
    PluginJar.kind("2").copyTo(jar);
    assertThat(site.tend("apply", TestSite.GRAPH, "--verbose").with(DEPLOY).finish().log())
        .contains("StampKind.check(", "PluginFault.depth(");
  }
}
