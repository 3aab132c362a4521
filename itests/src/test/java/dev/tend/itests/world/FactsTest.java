package dev.tend.itests.world;

import static dev.tend.itests.harness.Waiting.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.Checkout;
import dev.tend.itests.harness.Fleet;
import dev.tend.itests.harness.Site;
import dev.tend.itests.harness.Tend;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** {@code share} and {@code hosts}, as the example of a load balancer uses them. */
class FactsTest {
  private static final Path EXAMPLE = Checkout.ROOT.resolve("examples/load-balancer");

  @AutoClose private final Fleet fleet = new Fleet();
  private final Site balancer = fleet.site();

  private Tend backEnd(Site site, String name, int port, int ttl) throws IOException {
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
    Tend tend =
        balancer
            .tend("run", EXAMPLE.resolve("balancer.yaml").toString(), "--var", "dir=$DIR/out")
            .with(fleet.as("balancer"))
            .start();
    awaitServers();
    Site first = fleet.site();
    Tend web1 = backEnd(first, "web1", 81, 300);
    awaitServers("web1 81");

    web1.stop().succeeded();
    backEnd(first, "web1", 81, 300);
    first.write("vars.yaml", "{address: 192.0.2.1, port: 91}");
    awaitServers("web1 91");
    balancer.tend("wait").finish().succeeded();
    assertThat(tend.log().lines()).filteredOn(line -> line.startsWith("exec[reload]")).hasSize(3);

    Tend web2 = backEnd(fleet.site(), "web2", 82, 4);
    awaitServers("web1 91", "web2 82");
    web2.signal("KILL");
    awaitServers("web1 91");
  }

  @Test
  void aHostUnderATakenNameIsRefusedBeforeItChangesAnything() throws IOException {
    fleet.startEtcd();
    backEnd(fleet.site(), "web1", 81, 300);
    Site twin = fleet.site();
    twin.resources("file: [{name: $DIR/motd, content: !fact hostname}]");
    assertThat(twin.apply(fleet.as("web1")).failed().log()).contains("another live host is named");
    assertThat(twin.path("motd")).doesNotExist();
  }

  @Test
  void aHostThatIsAloneSeesItselfAndOpensNoWorld() throws IOException {
    balancer.write(
        Site.GRAPH,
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
