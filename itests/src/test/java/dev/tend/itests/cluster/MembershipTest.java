package dev.tend.itests.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;

@ResourceLock(ClusterHosts.LANE_A)
class MembershipTest {
  @AutoClose private final ClusterHosts hosts = new ClusterHosts();

  @Test
  void spareReplacesDeadMemberWhoseStaleDataIsNeverServed() throws IOException {
    List<ClusterHost> abc = hosts.form("a", "b", "c");
    ClusterHost first = abc.getFirst();
    ClusterHost spare = hosts.add("d").seededBy(first).start();
    spare.awaitSpares("d");
    assertThat(spare.servers()).isEmpty();
    assertThat(
            ClusterHost.texts(
                spare.cluster("status", "--json").succeeded().json().required("hosts")))
        .containsExactly("a", "b", "c", "d");
    first.set("key", "old");

    first.kill();
    spare.awaitVoters("b", "c", "d");
    spare.set("key", "new");

    first.start().awaitString("key", "new");
    first.awaitSpares("a");
    assertThat(first.servers()).isEmpty();
    assertThat(first.data()).doesNotExist();

    spare.cluster("resize", "0").failed();
    spare.cluster("resize", "4").succeeded();
    spare.awaitVoters("a", "b", "c", "d");
    spare.site.command("cluster:resize 1").succeeded();
    ClusterHost.awaitSlowly()
        .untilAsserted(
            () -> assertThat(ClusterHost.texts(spare.status().required("spares"))).hasSize(3));
    spare.awaitVoters(spare.leader());
    first.awaitString("key", "new");
  }

  @Test
  void clientWaitsForItsSeedAndOutlivesIt() throws IOException {
    ClusterHost seed = hosts.add("seed");
    ClusterHost client = hosts.add("client").seededBy(seed).with("--no-server").start();
    client.tend().awaitLog("the first host of a cluster is started without --seeds");
    seed.start();
    ClusterHost heir = hosts.add("heir").seededBy(seed).start();
    client.awaitVoters("heir", "seed");

    seed.stop();
    client.set("key", "value");
    client.stop();
    assertThat(client.site.tend("world", "get", "key").finish().succeeded().out())
        .isEqualTo("value");
    client.start().awaitVoters("heir");
    heir.awaitString("key", "value");
  }

  @Test
  void learnerThatNeverStartsMakesWayForAnother() throws IOException {
    ClusterHost first = hosts.form("a").getFirst();
    first.cluster("resize", "2").succeeded();
    ClusterHost broken = hosts.add("b").seededBy(first).with("--etcd-binary", "$DIR/broken");
    broken.site.script("broken", "echo out of order; exit 1");
    broken.start().tend().awaitLog("etcd: out of order");
    awaitProblem(broken, first, "etcd cannot start (status 1): out of order");
    hosts.add("c").seededBy(first).start();
    first.awaitVoters("a", "c");
    broken.awaitVoters("a", "c");
  }

  @Test
  void volunteerWithAnOlderEtcdSaysSoAndJoinsOnceThatIsUpgraded() throws IOException {
    ClusterHost first = hosts.add("a").start();
    ClusterHost old = hosts.add("b").seededBy(first).with("--etcd-binary", "$DIR/packaged");
    old.site.script("packaged", "echo 'etcd Version: 3.3.25'");
    old.start();

    awaitProblem(old, first, "is etcd 3.3, which cannot join a cluster of etcd 3.");
    assertThat(first.tend().log()).doesNotContain("learner");

    old.site.script("packaged", "exec etcd \"$@\"");
    first.awaitVoters("a", "b");
    ClusterHost.awaitSlowly()
        .untilAsserted(() -> old.site.tend("status", "--check").finish().succeeded());
  }

  private static void awaitProblem(ClusterHost host, ClusterHost other, String cause)
      throws IOException {
    ClusterHost.awaitSlowly()
        .untilAsserted(() ->
            assertThat(other.status().at("/problems/" + host.name).asString("")).contains(cause));
    assertThat(other.site.askShell("cluster:status")).contains(cause);
    assertThat(host.site.tend("status", "--check").finish().failed().out()).contains(cause);
  }

  @Test
  void retiredHostLosesItsExportsAndItsSeat() throws IOException {
    ClusterHost first = hosts.add("a").with("--host-ttl", "3").start();
    hosts.add("b").seededBy(first).start();
    ClusterHost last = hosts.add("c").seededBy(first).with("--host-ttl", "3");
    last.site.resources("file:\n- {name: '@@note', path: $DIR/note, content: x}");
    last.start().awaitVoters("a", "b", "c");
    ClusterHost.awaitSlowly()
        .untilAsserted(
            () -> assertThat(first.site.command("cluster:status").out()).contains("1 export"));
    assertThat(first.cluster("retire", "c").failed().log()).contains("stop it first");
    assertThat(first.cluster("retire", "nobody").failed().log())
        .contains("holds nothing of a host");

    last.kill();
    ClusterHost.awaitSlowly()
        .untilAsserted(() -> first.site.command("cluster:retire c").succeeded());
    first.awaitVoters("a", "b");
    assertThat(first.status().required("known_hosts").findValuesAsString("name"))
        .containsExactly("a", "b");
  }
}
