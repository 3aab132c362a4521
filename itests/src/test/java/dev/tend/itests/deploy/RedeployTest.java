package dev.tend.itests.deploy;

import static dev.tend.itests.harness.Polling.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.TendProcess;
import dev.tend.itests.harness.TestSite;
import dev.tend.itests.plugins.BrokenJar;
import dev.tend.itests.plugins.PluginJar;
import dev.tend.itests.plugins.sample.ListingGapi;
import dev.tend.itests.plugins.sample.PluginFault;
import dev.tend.itests.plugins.sample.StampKind;
import java.io.IOException;
import java.nio.file.Files;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Plugins are replaced again and again, while their resources are at work. */
class RedeployTest {
  private static final int WARM_UPS = 4;

  /** With the library there, that one would resolve. */
  private static final List<BrokenJar> BROKEN =
      List.copyOf(EnumSet.complementOf(EnumSet.of(BrokenJar.UNRESOLVABLE)));

  @AutoClose private final TestSite site = new TestSite();
  private String library;

  /**
   * Each edition makes all the stamps act, and the slow ones are still at it when the next comes.
   */
  private TendProcess runUnderLoad() throws IOException {
    StringBuilder graph =
        new StringBuilder("stamp quick path=$DIR/quick\nfile $DIR/bystander content=kept\n");
    for (int i = 1; i <= 10; i++) {
      graph.append("stamp slow%d path=$DIR/slow%<d millis=%d\n".formatted(i, 15 * i));
    }
    site.write(
        "graph.list", graph.append("stamp failing path=$DIR/never in_action=error").toString());
    deployLibrary(0);
    plugin(0).copyTo(site.path("deploy/plugin.jar"));
    return site.tend("run", "graph.list", "--deploy-dir", "deploy").start().awaitConverged();
  }

  private static PluginJar plugin(int edition) {
    return PluginJar.of("" + edition, StampKind.class, ListingGapi.class).usingLibrary();
  }

  private void deployLibrary(int edition) throws IOException {
    library = "" + edition;
    PluginJar.library(library).copyTo(site.path("deploy/library.jar"));
  }

  private void redeploy(int edition, PluginJar plugin) throws IOException {
    plugin.copyTo(site.path("deploy/plugin.jar"));
    site.awaitContent("quick", edition + "+" + library);
  }

  private void awaitRest(int edition) {
    for (int i = 1; i <= 10; i++) {
      site.awaitContent("slow" + i, edition + "+" + library);
    }
  }

  @Test
  void aPluginAndItsLibraryAreRedeployedTogetherFiftyTimes() throws IOException {
    TendProcess tend = runUnderLoad();

    for (int edition = 1; edition <= 50; edition++) {
      deployLibrary(edition);
      redeploy(edition, plugin(edition));
      if (edition % 10 == 0) {
        site.overwriteAndAwaitRepair("bystander");
      }
    }

    awaitRest(50);
    assertThat(tend.stop().succeeded().log()).doesNotContainPattern("stamp\\[(slow|quick).*failed");
  }

  @Test
  void twoHundredRedeploysLeaveNothingBehind() throws IOException {
    TendProcess tend = runUnderLoad();
    Map<String, Long> before = Map.of();

    for (int edition = 1; edition <= WARM_UPS + 200; edition++) {
      if (edition % 4 == 1) {
        deployLibrary(edition);
      }
      if (edition % 10 == 2) {
        refuse(tend, BROKEN.get(edition / 10 % BROKEN.size()));
      }
      redeploy(edition, plugin(edition));
      if (edition == WARM_UPS) {
        before = atRest(tend, edition);
      }
    }

    awaitRest(WARM_UPS + 200);
    Map<String, Long> limit = before;
    await()
        .untilAsserted(() -> assertThat(grown(limit, ProcessResources.of(tend, site))).isEmpty());
    tend.stop();
  }

  @Test
  void thoseCountsShowALeak() throws IOException {
    TendProcess tend = runUnderLoad();
    Map<String, Long> before = atRest(tend, 0);

    for (int edition = 1; edition <= 3; edition++) {
      redeploy(edition, plugin(edition).failingIn("start", PluginFault.LEAK));
    }

    assertThat(grown(before, atRest(tend, 3)))
        .containsKeys("class loaders", "bundles", "threads", "inotify watches", "descriptors");
  }

  private void refuse(TendProcess tend, BrokenJar jar) throws IOException {
    int known = tend.log().length();
    Files.write(site.path("deploy/plugin.jar"), jar.bytes());
    await().untilAsserted(() -> assertThat(tend.log().substring(known)).contains(jar.cause));
  }

  /** Unloading goes on in the background, so this waits for two counts that agree. */
  private Map<String, Long> atRest(TendProcess tend, int edition) {
    awaitRest(edition);
    AtomicReference<Map<String, Long>> last = new AtomicReference<>();
    return await()
        .until(() -> ProcessResources.of(tend, site), now -> now.equals(last.getAndSet(now)));
  }

  private static Map<String, String> grown(Map<String, Long> before, Map<String, Long> after) {
    Map<String, String> grown = new TreeMap<>();
    before.forEach((what, count) -> {
      if (after.get(what) > count) {
        grown.put(what, count + " -> " + after.get(what));
      }
    });
    return grown;
  }
}
