package dev.tend.itests.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.TendCommand;
import dev.tend.itests.harness.TendProcess;
import dev.tend.itests.harness.TestSite;
import dev.tend.itests.plugins.PluginJar;
import java.io.IOException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Flags that a GAPI declares. */
class GapiFlagsTest {
  @AutoClose private final TestSite site = new TestSite();

  @BeforeEach
  void deployAGapi() throws IOException {
    site.shell("mkdir -m 700 deploy");
    deploy("1");
    site.write("graph", "file $DIR/edition content=EDITION");
  }

  private void deploy(String edition) throws IOException {
    PluginJar.gapi(edition).copyTo(site.path("listing.jar"));
    site.shell("chmod 600 listing.jar; mv listing.jar deploy/");
  }

  private TendCommand tend(String line) {
    return site.tend(line.split(" ", -1)).with("--deploy-dir", "deploy");
  }

  @Test
  void aDeployedGapiGetsItsFlagsAndIsLoadedOnceKeptAndFollowed() throws IOException {
    TendProcess tend =
        tend("run --listing-loud --listing graph --listing-note=hi").start().awaitConverged();

    assertThat(tend.log())
        .contains("given [graph, --listing-note, hi, --listing-loud]")
        .containsOnlyOnce("listing.jar: loaded");
    assertThat(site.shell("ls prefix/plugins/*")).isEqualTo("listing.jar");
    deploy("2");
    site.awaitContent("edition", "2");
  }

  @Test
  void theHelpAndTheHintsKnowThem() throws IOException {
    assertThat(tend("plan --help").finish().succeeded().out())
        .containsSubsequence("--puppet-poll", "--listing-note=TEXT", "Is logged.", "--gapi");
    assertThat(tend("apply --listing graph --listing-lood").finish().failed().log())
        .contains("did you mean --listing-loud?");
    assertThat(site.path("prefix")).doesNotExist();
  }

  @Test
  void aFlagOfTheYamlGapiStartsNoOtherFeature() throws IOException {
    site.resources("noop: [{name: a}]");
    tend("run --yaml graph.yaml").start().awaitConverged();

    assertThat(site.askShell("lb -s")).contains("dev.tend.gapi.yaml").doesNotContain("puppet");
  }
}
