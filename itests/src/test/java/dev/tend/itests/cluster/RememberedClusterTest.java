package dev.tend.itests.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.TendResult;
import dev.tend.itests.harness.TestSite;
import java.io.IOException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;

/** Commands that leave the cluster's flags out. */
@ResourceLock(ClusterHosts.LANE_A)
class RememberedClusterTest {
  private static final String COLLECTOR =
      """
      graph: collector
      resources:
        file:
        - {name: $DIR/in/, purge: true}
        - {name: $DIR/name, content: !text "{{ facts.hostname }}"}
      collect: [{kind: file, pattern: $DIR/in/}]
      """;

  @AutoClose private final ClusterHosts hosts = new ClusterHosts();

  @Test
  void everyCommandStaysInTheClusterUnderItsNameUnlessToldOtherwise() throws IOException {
    ClusterHost server = hosts.add("server");
    server.site.resources("file: [{name: '@@/exported', content: x}]");
    server.start().tend().awaitConverged();
    ClusterHost client = hosts.add("client").seededBy(server).with("--no-server");
    TestSite site = client.site;
    site.write(TestSite.GRAPH, COLLECTOR);
    site.tend("plan", TestSite.GRAPH, "--out", "early.plan").finish().succeeded();
    client.launch("apply", TestSite.GRAPH).finish().succeeded();

    assertThat(site.tend("apply", "early.plan").finish().failed().log())
        .contains("the World that the prefix remembers");
    site.apply("--detailed-exitcodes").exitedWith(0);
    site.shell("rm in/exported name");
    site.tend("plan", TestSite.GRAPH, "--out", "late.plan").finish().succeeded();
    site.tend("apply", "late.plan").finish().succeeded();
    assertThat(site.shell("cat in/exported name")).isEqualTo("xclient");
    site.start("--converged-timeout=0", "--detailed-exitcodes").awaitExit().exitedWith(0);

    TendResult local = site.apply("--world", "local", "--json").succeeded();
    assertThat(local.json().at("/world/name").asString()).isEqualTo("local");
    site.write("web.yaml", "graph: web\nremote: ssh://127.0.0.1:1");
    assertThat(site.apply("--remote", "web.yaml").failed().log()).contains("is in a cluster");
  }

  @Test
  void serverIsStartedAgainWhereItWas() throws IOException {
    ClusterHost host = hosts.add("a");
    host.start().set("key", "kept");
    host.stop();
    host.site.resources("file: [{name: $DIR/copy, content: !world key}]");

    host.site.start();

    host.site.awaitContent("copy", "kept");
    hosts.add("b").seededBy(host).start().awaitVoters("a", "b");
  }
}
