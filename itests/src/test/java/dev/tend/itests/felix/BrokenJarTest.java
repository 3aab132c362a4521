package dev.tend.itests.felix;

import static dev.tend.itests.harness.Polling.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.engine.Status;
import dev.tend.itests.harness.TestSite;
import dev.tend.itests.plugins.BrokenJar;
import dev.tend.itests.plugins.PluginJar;
import java.nio.file.Files;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A jar that cannot serve is reported with its cause, and the one that worked goes on. */
class BrokenJarTest {
  @AutoClose private final FelixRun tend = new FelixRun();
  private final TestSite site = tend.site;

  @BeforeEach
  void runAVersionThatWorks() throws Exception {
    site.write("a", "1");
    site.resources("stamp:\n- {name: a, path: $DIR/a}");
    tend.deploy("stamp.jar", PluginJar.kind("1"));
    tend.run(TestSite.GRAPH);
  }

  @ParameterizedTest
  @EnumSource
  void theWorkingVersionKeepsServing(BrokenJar jar) throws Exception {
    Files.write(site.path("deploy/stamp.jar"), jar.bytes());

    tend.awaitRefusal("stamp.jar", jar.cause);
    tend.awaitBundles(1);
    servesUntilAGoodJarComes();
  }

  @ParameterizedTest
  @ValueSource(strings = {"start", "constructor"})
  void oneThatHangsIsLeftBehind(String place) throws Exception {
    tend.deploy("stamp.jar", PluginJar.kind("2").waitingIn(place, site.path("gate")));

    try {
      tend.awaitRefusal("stamp.jar", "it hangs");
      servesUntilAGoodJarComes();
    } finally {
      site.write("gate", "");
    }
    tend.awaitBundles(1);
    assertThat(tend.log.with("checked by 2")).isEmpty();
  }

  @Test
  void aRefusalIsLoggedOnceHoweverOftenTheJarIsTriedAgain() throws Exception {
    Files.write(site.path("deploy/broken.jar"), BrokenJar.MISSING_CLASS.bytes());
    tend.awaitRefusal("broken.jar", BrokenJar.MISSING_CLASS.cause);

    tend.deploy("stamp.jar", PluginJar.kind("2"));

    site.awaitContent("a", "2");
    assertThat(tend.log.with(BrokenJar.MISSING_CLASS.cause)).hasSize(1);
    tend.delete("broken.jar");
    await()
        .untilAsserted(() ->
            assertThat(tend.status().plugins())
                .extracting(Status.Plugin::file)
                .containsExactly("stamp.jar"));
  }

  private void servesUntilAGoodJarComes() throws Exception {
    assertThat(tend.plugin("stamp.jar").kinds()).containsExactly("stamp");
    assertThat(tend.log.with("stamp[a]")).containsExactly("stamp[a]: checked by 1 on START");
    site.overwriteAndAwaitRepair("a");

    tend.deploy("stamp.jar", PluginJar.kind("3"));
    site.awaitContent("a", "3");
    assertThat(tend.plugin("stamp.jar").error()).isEmpty();
  }
}
