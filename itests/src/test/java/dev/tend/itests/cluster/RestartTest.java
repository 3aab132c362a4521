package dev.tend.itests.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.TestSite;
import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;
import tools.jackson.databind.JsonNode;

@ResourceLock(ClusterHosts.LANE_B)
class RestartTest {
  private static final String FOUNDING = "starting a new cluster";

  @AutoClose private final ClusterHosts hosts = new ClusterHosts();

  @Test
  void clusterComesBackWithItsDataHoweverItWasStopped() throws IOException {
    List<ClusterHost> all = hosts.form("a", "b", "c");
    ClusterHost first = all.getFirst();
    first.set("key", "one-by-one");
    first.stop();
    all.get(1).awaitVoters("b", "c");
    all.get(1).stop();
    all.get(2).awaitVoters("c");
    all.get(2).stop();
    // It has neither a seed nor data now, just as when it started the cluster.
    first.start().tend().awaitLog("no server has quorum");
    assertThat(first.servers()).isEmpty();
    restart(all.subList(1, 3), first, "one-by-one");

    first.set("key", "all-at-once");
    first.site.shell(
        "kill" + all.stream().map(host -> " " + host.tend().pid()).collect(Collectors.joining()));
    for (ClusterHost host : all) {
      host.tend().awaitExit().succeeded();
    }
    restart(all, first, "all-at-once");

    first.set("key", "killed");
    first.site.shell(
        "kill -KILL"
            + all.stream().map(host -> " " + host.tend().pid()).collect(Collectors.joining()));
    for (ClusterHost host : all) {
      host.tend().awaitExit();
    }
    restart(all, first, "killed");
  }

  private static void restart(List<ClusterHost> stopped, ClusterHost first, String value)
      throws IOException {
    for (ClusterHost host : stopped) {
      host.start();
    }
    first.awaitVoters("a", "b", "c");
    first.awaitString("key", value);
    assertThat(first.tend().log()).doesNotContain(FOUNDING);
  }

  @Test
  void survivorRecoversFromLostQuorumAndTheLostJoinAgain() throws IOException {
    List<ClusterHost> all = hosts.form("a", "b", "c");
    ClusterHost survivor = all.get(2);
    survivor.set("key", "before");
    assertThat(survivor.cluster("recover").failed().log()).contains("has quorum");
    all.get(0).kill();
    all.get(1).kill();
    ClusterHost.awaitSlowly()
        .untilAsserted(() -> {
          JsonNode status = survivor.status();
          assertThat(status.required("error").asString("")).contains("quorum");
          assertThat(ClusterHost.members(status, "answers"))
              .containsExactly("false", "false", "true");
          assertThat(ClusterHost.members(status, "healthy")).containsOnly("false");
        });

    survivor.cluster("recover").succeeded();
    survivor.awaitVoters("c");
    survivor.awaitString("key", "before");
    survivor.set("key", "after");

    all.get(0).start();
    all.get(1).start();
    survivor.awaitVoters("a", "b", "c");
    all.get(0).awaitString("key", "after");
  }

  @Test
  void firstHostThatHasLostItsPrefixIsCalledBackBeforeItActsOnAnEmptyWorld() throws IOException {
    try (TestSite site = new TestSite();
        NamespaceNetwork network = new NamespaceNetwork(site)) {
      network.build(1);
      site.tend("cluster", "init", "pki", "any=" + NamespaceNetwork.address(1))
          .finish()
          .succeeded();
      String url = "https://" + NamespaceNetwork.address(1);
      ClusterHost first = hosts.add(new ClusterHost("a", url + ":2379", url + ":2380"));
      ClusterHost second =
          hosts.add(new ClusterHost("b", url + ":2381", url + ":2382")).seededBy(first);
      for (ClusterHost host : List.of(first, second)) {
        host.under(network.enter(1)).with("--credentials", site.path("pki/hosts/any") + "").start();
      }
      second.awaitVoters("a", "b");
      second.set("key", "kept");
      first.stop();
      first.site.shell("rm -r prefix");
      first.site.resources("file: [{name: $DIR/copy, content: !world {key: key, default: none}}]");

      first.start().site.awaitContent("copy", "kept");

      second.awaitVoters("a", "b");
      assertThat(first.tend().log()).containsOnlyOnce("/copy]");
    }
  }

  @Test
  void hostNeverSlipsIntoAnotherCluster() throws IOException {
    ClusterHost seed = hosts.form("seed").getFirst();
    ClusterHost client = hosts.add("client").seededBy(seed).with("--no-server").start();
    client.awaitVoters("seed");
    seed.stop();
    seed.site.shell("rm -r prefix");
    seed.start();
    client.tend().awaitLog("belongs to another cluster");
    client.site.command("world:set key value").failed();

    ClusterHost stray = hosts.form("stray").getFirst();
    stray.stop();
    assertThat(stray.seededBy(seed).launch("run").finish().failed().log())
        .contains("belongs to another cluster", "delete");
    assertThat(stray.data()).isDirectory();
  }
}
