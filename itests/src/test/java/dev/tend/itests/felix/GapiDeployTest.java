package dev.tend.itests.felix;

import static dev.tend.itests.harness.Polling.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.TestSite;
import dev.tend.itests.plugins.PluginJar;
import dev.tend.itests.plugins.sample.PluginFault;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The GAPI in use changes and goes under its running graph. */
class GapiDeployTest {
  private static final String LISTING =
      """
      stamp bystander path=$DIR/bystander
      file $DIR/edition content=EDITION
      """;

  @AutoClose private final FelixRun tend = new FelixRun();
  private final TestSite site = tend.site;

  @BeforeEach
  void runOnTheDeployedGapi() throws Exception {
    tend.deploy("stamp.jar", PluginJar.kind("other"));
    tend.deploy("listing.jar", PluginJar.gapi("1"));
    site.write("bystander", "other");
    site.write("graph.list", LISTING);
    tend.run("graph.list");
    assertThat(site.path("edition")).hasContent("1");
  }

  @AfterEach
  void theBystanderNeverNoticed() {
    assertThat(tend.log.with("stamp[bystander]")).hasSize(1);
  }

  @Test
  void aReplacementIsOpenedAndTheOldOneIsClosed() throws Exception {
    tend.deploy("listing.jar", PluginJar.gapi("2"));

    site.awaitContent("edition", "2");
    tend.awaitBundles(2);
    assertThat(tend.log.with("closed by")).containsExactly("closed by 1");
    site.write("graph.list", LISTING + "file $DIR/more content=EDITION");
    site.awaitContent("more", "2");
  }

  @Test
  void aDeleteLeavesTheGraphInForceUntilADropReadsItAgain() throws Exception {
    tend.delete("listing.jar");

    awaitError("the GAPI \"listing\" is not installed");
    tend.awaitBundles(1);
    site.overwriteAndAwaitRepair("edition");

    tend.deploy("again.jar", PluginJar.gapi("2"));
    site.awaitContent("edition", "2");
    await().until(() -> tend.status().healthy());
    assertThat(tend.plugin("again.jar").gapis()).containsExactly("listing");
  }

  @Test
  void oneThatFailsToActivateIsRefusedAndTheOldOneGoesOnWatching() throws Exception {
    tend.deploy("listing.jar", PluginJar.gapi("2").failingIn("constructor", PluginFault.THROW));

    tend.awaitRefusal("listing.jar", "out of sorts");
    site.write("graph.list", LISTING + "file $DIR/more content=EDITION");
    site.awaitContent("more", "1");
  }

  @Test
  void oneThatThrowsAnErrorWhileReadingLeavesTheGraphInForce() throws Exception {
    tend.deploy("listing.jar", PluginJar.gapi("2").failingIn("graph", PluginFault.OVERFLOW));

    awaitError("a fault in its GAPI: java.lang.StackOverflowError");
    site.overwriteAndAwaitRepair("edition");
    tend.deploy("listing.jar", PluginJar.gapi("3"));
    site.awaitContent("edition", "3");
  }

  private void awaitError(String text) {
    await().untilAsserted(() -> assertThat(tend.status().error().orElse("")).contains(text));
  }
}
