package dev.tend.itests.etcd;

import static dev.tend.itests.harness.Polling.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tend.itests.harness.EtcdServer;
import dev.tend.world.etcd.client.EtcdClient;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The client, against a cluster that changes under it. */
class FailOverTest {
  @AutoClose private final EtcdServer a = new EtcdServer();
  @AutoClose private final EtcdServer b = new EtcdServer();
  @AutoClose private final EtcdServer c = new EtcdServer();

  @Test
  void carriesOnWhenItsServerLeadsAndThenDies() throws Exception {
    EtcdServer.startCluster(List.of(a, b, c));
    try (WatchingClient client = new WatchingClient(b.url())) {
      for (EtcdServer leader : List.of(c, a)) {
        long id = client.etcd.health(leader.url()).member();
        client.etcd.moveLeader(id);
        await().until(() -> client.etcd.health(b.url()).leader() == id);
      }
      client.etcd.setEndpoints(List.of(a.url()));
      long lease = client.etcd.grant(Duration.ofMinutes(1));
      client.put("/a", "1");
      client.etcd.setEndpoints(List.of(a.url(), b.url(), c.url()));
      client.awaitKeys(Map.of("/a", "1"));

      a.kill();

      await().ignoreExceptions().until(() -> client.etcd.renew(lease));
      client.put("/b", "2");
      client.awaitKeys(Map.of("/a", "1", "/b", "2"));
    }
  }

  @Test
  void leavesAFrozenServerAndSaysWhenNoQuorumIsLeft() throws Exception {
    EtcdServer.startCluster(List.of(a, b, c));
    try (WatchingClient client = new WatchingClient(a.url());
        EtcdClient other = WatchingClient.connect(c.url())) {
      other.moveLeader(other.health(c.url()).member());
      client.awaitKeys(Map.of());
      client.etcd.setEndpoints(List.of(a.url(), b.url()));

      a.signal("STOP");
      WatchingClient.put(other, "/a", "1");
      client.awaitKeys(Map.of("/a", "1"));

      c.signal("STOP");
      client.awaitError(b.url() + " has no leader");
      client.awaitError(a.url() + " does not answer");
      assertThat(client.etcd.health(b.url()).leader()).isZero();
      assertThatThrownBy(() -> client.put("/lost", "")).hasMessageContaining("has no leader");

      c.signal("CONT");
      client.awaitKeys(Map.of("/a", "1"));
    }
  }

  @Test
  void avoidsALearnerUntilItIsPromoted() throws Exception {
    a.with("--heartbeat-interval=100", "--election-timeout=1000", "--strict-reconfig-check=false")
        .start();
    try (EtcdClient etcd = WatchingClient.connect(a.url());
        EtcdClient ofLearner = WatchingClient.connect(b.url())) {
      EtcdClient.Added added = etcd.addLearner(List.of(b.peerUrl()));
      long id = added.member().id();
      assertThat(added.members())
          .hasSize(2)
          .contains(new EtcdClient.Member(id, "", List.of(b.peerUrl()), List.of(), true));
      assertThat(etcd.promote(id)).isFalse();
      b.among(List.of(a, b)).with("--initial-cluster-state=existing").start();

      assertThat(etcd.health(b.url()).learner()).isTrue();
      assertThatThrownBy(() -> ofLearner.get("/a")).hasMessageContaining("is a learner");
      ofLearner.setEndpoints(List.of(b.url(), a.url()));
      WatchingClient.put(ofLearner, "/a", "1");

      await().until(() -> etcd.promote(id));
      assertThat(etcd.promote(id)).isTrue();
      assertThat(etcd.members()).hasSize(2).noneMatch(EtcdClient.Member::learner);
      etcd.remove(id);
      etcd.remove(id);
      assertThat(etcd.members())
          .extracting(EtcdClient.Member::clientUrls)
          .containsExactly(List.of(a.url()));
    }
  }
}
