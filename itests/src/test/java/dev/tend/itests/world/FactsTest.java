package dev.tend.itests.world;

import static dev.tend.itests.harness.Polling.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.EtcdFleet;
import dev.tend.itests.harness.ProjectPaths;
import dev.tend.itests.harness.TendProcess;
import dev.tend.itests.harness.TestSite;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** {@code share} and {@code hosts}, as the example of a load balancer uses them. */
class FactsTest {
  private static final Path EXAMPLE = ProjectPaths.ROOT.resolve("examples/load-balancer");

  @AutoClose private final EtcdFleet fleet = new EtcdFleet();
  private final TestSite balancer = fleet.site();

  private TendProcess backEnd(TestSite site, String name, int port, int ttl) throws IOException {
    site.write("vars.yaml", "{address: 192.0.2.1, port: " + port + "}");
    return site.tend("run", EXAMPLE.resolve("backend.yaml").toString(), "--vars-file=vars.yaml")
        .with(fleet.as(name, "--host-ttl=" + ttl))
        .start()
        .awaitConverged();
  }

  private void awaitServers(String... servers) {
    await()
        .untilAsserted(() ->
            assertThat(balancer.lines("out/loaded.cfg"))
                .isNotEmpty()
                .filteredOn(line -> line.contains("server "))
                .map(line -> line.strip().replaceAll("server |192.0.2.1:| check", ""))
                .containsExactly(servers));
  }

  @Test
  void theBalancerFollowsBackEndsThatJoinChangeAndGoButNotARestart() throws IOException {
    fleet.startEtcd();
    TendProcess tend =
        balancer
            .tend("run", EXAMPLE.resolve("balancer.yaml").toString(), "--var", "dir=$DIR/out")
            .with(fleet.as("balancer"))
            .start();
    awaitServers();
    TestSite first = fleet.site();
    TendProcess web1 = backEnd(first, "web1", 81, 300);
    awaitServers("web1 81");

    web1.stop().succeeded();
    backEnd(first, "web1", 81, 300);
    first.write("vars.yaml", "{address: 192.0.2.1, port: 91}");
    awaitServers("web1 91");
    balancer.tend("wait").finish().succeeded();
    assertThat(tend.log().lines()).filteredOn(line -> line.startsWith("exec[reload]")).hasSize(3);

    TendProcess web2 = backEnd(fleet.site(), "web2", 82, 4);
    awaitServers("web1 91", "web2 82");
    web2.signal("KILL");
    awaitServers("web1 91");
  }

  @Test
  void aHostUnderATakenNameIsRefusedBeforeItChangesAnything() throws IOException {
    fleet.startEtcd();
    backEnd(fleet.site(), "web1", 81, 300);
    TestSite twin = fleet.site();
    twin.resources("file: [{name: $DIR/motd, content: !fact hostname}]");
    assertThat(twin.apply(fleet.as("web1")).failed().log()).contains("another live host is named");
    assertThat(twin.path("motd")).doesNotExist();
  }

  @Test
  void aHostThatIsAloneSeesItselfAndOpensNoWorld() throws IOException {
    balancer.write(
        TestSite.GRAPH,
        """
        graph: g
        vars: {port: 80}
        share: port
        resources:
          file:
          - name: !text "$DIR/{{ item.key }}"
            each: !var hosts
            content: !text "{{ item.value.facts.hostname }}:{{ item.value.vars.port + 1 }}"
        """);
    balancer.apply("--hostname=solo").succeeded();
    assertThat(balancer.path("solo")).hasContent("solo:81");
    assertThat(balancer.path("prefix/world")).doesNotExist();
  }
}
