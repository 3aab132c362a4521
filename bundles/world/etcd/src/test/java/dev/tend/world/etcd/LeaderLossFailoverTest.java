package dev.tend.world.etcd;

import static dev.tend.world.etcd.TestEtcdServer.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tend.world.etcd.client.EtcdClient;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The client, against a cluster that changes under it. */
class LeaderLossFailoverTest {
  @AutoClose private final TestEtcdServer a = new TestEtcdServer();
  @AutoClose private final TestEtcdServer b = new TestEtcdServer();
  @AutoClose private final TestEtcdServer c = new TestEtcdServer();

  @Test
  void carriesOnWhenItsServerLeadsAndThenDies() throws Exception {
    TestEtcdServer.startCluster(List.of(a, b, c));
    try (WatchingClient client = new WatchingClient(b.url())) {
      for (TestEtcdServer leader : List.of(c, a)) {
        long id = client.etcd.membership().health(leader.url()).member();
        client.etcd.membership().moveLeader(id);
        await().until(() -> client.etcd.membership().health(b.url()).leader() == id);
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
    TestEtcdServer.startCluster(List.of(a, b, c));
    try (WatchingClient client = new WatchingClient(a.url());
        EtcdClient other = WatchingClient.connect(c.url())) {
      other.membership().moveLeader(other.membership().health(c.url()).member());
      client.awaitKeys(Map.of());
      client.etcd.setEndpoints(List.of(a.url(), b.url()));

      a.signal("STOP");
      WatchingClient.put(other, "/a", "1");
      client.awaitKeys(Map.of("/a", "1"));

      c.signal("STOP");
      client.awaitError(b.url() + " has no leader");
      client.awaitError(a.url() + " does not answer");
      assertThat(client.etcd.membership().health(b.url()).leader()).isZero();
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
      etcd.membership().addLearner(List.of(b.peerUrl()));
      List<EtcdClient.Member> members = etcd.membership().list();
      long id = members.stream().filter(EtcdClient.Member::learner).findFirst().orElseThrow().id();
      assertThat(members)
          .hasSize(2)
          .contains(new EtcdClient.Member(id, "", List.of(b.peerUrl()), List.of(), true));
      assertThat(etcd.membership().promote(id)).isFalse();
      b.among(List.of(a, b)).with("--initial-cluster-state=existing").start();

      assertThat(etcd.membership().health(b.url()).learner()).isTrue();
      assertThatThrownBy(() -> ofLearner.get("/a")).hasMessageContaining("is a learner");
      ofLearner.setEndpoints(List.of(b.url(), a.url()));
      WatchingClient.put(ofLearner, "/a", "1");

      await().until(() -> etcd.membership().promote(id));
      // Promoting a voter succeeds too, but etcd refuses for as long as that member lags.
      await().until(() -> etcd.membership().promote(id));
      assertThat(etcd.membership().list()).hasSize(2).noneMatch(EtcdClient.Member::learner);
      etcd.membership().remove(id);
      etcd.membership().remove(id);
      assertThat(etcd.membership().list())
          .extracting(EtcdClient.Member::clientUrls)
          .containsExactly(List.of(a.url()));
    }
  }
}
