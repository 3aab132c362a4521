package dev.tend.world.cluster.membership;

import dev.tend.api.Failure;
import dev.tend.api.Log;
import dev.tend.api.world.Store;
import dev.tend.world.cluster.config.ClusterConfig;
import dev.tend.world.cluster.format.UrlLists;
import dev.tend.world.etcd.client.EtcdClient;
import java.net.URI;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Changes the membership. Only the leader's Tend does, so changes come one at a time. */
public final class MembershipReconciler {
  /** For each time in a row, since a host that was only slow to come back should not wait long. */
  private static final Duration EXCLUSION_STEP = Duration.ofSeconds(15);

  private static final int MOST_EXCLUSION_STEPS = 20;

  private final ClusterConfig config;
  private final Log log;

  /** When each member was first seen to be a learner, or a voter that is not healthy. */
  private final Map<Long, Long> waitingSince = new HashMap<>();

  private final Map<String, Long> excludedUntil = new HashMap<>();
  private final Map<String, Integer> failedStarts = new HashMap<>();

  public MembershipReconciler(ClusterConfig config, Log log) {
    this.config = config;
    this.log = log;
  }

  /** What was seen before a gap says nothing about how long a member has been silent. */
  public void resetTimers() {
    waitingSince.clear();
  }

  /** Makes at most one change. Tells whether another may be due soon. */
  public boolean reconcile(ClusterView view, EtcdClient etcd) throws Failure, InterruptedException {
    if (view.idealSize().isEmpty()) {
      if (config.volunteers()) {
        var _ =
            etcd.commit(
                List.of(new Store.Condition(ClusterView.SIZE, 0)),
                List.of(ClusterView.putIdealSize(config.idealSize())));
      }
      return config.volunteers();
    }
    Optional<MembershipChange> move =
        config.volunteers()
            ? new MembershipPolicy(view, view.idealSize().get(), waits(view), excludedHosts())
                .next()
            : view.nextLeader().map(MembershipChange.MoveLeader::new);
    if (move.isPresent() && apply(move.get(), view, etcd)) {
      // Let a learner that is promoted start with a clean slate.
      waitingSince.keySet().retainAll(view.voters().stream().map(ClusterMember::id).toList());
      if (config.volunteers()) {
        ClusterView.announceChange(etcd);
      }
    }
    return move.isPresent() || view.voters().size() < view.members().size();
  }

  private Map<Long, Duration> waits(ClusterView view) {
    long now = System.nanoTime();
    Map<Long, Duration> waits = new HashMap<>();
    for (ClusterMember member : view.members()) {
      if (!member.voting() || !member.healthy()) {
        waits.put(
            member.id(),
            Duration.ofNanos(now - waitingSince.computeIfAbsent(member.id(), _ -> now)));
      }
    }
    waitingSince.keySet().retainAll(waits.keySet());
    return waits;
  }

  private Set<String> excludedHosts() {
    excludedUntil.values().removeIf(until -> System.nanoTime() - until > 0);
    return excludedUntil.keySet();
  }

  private void exclude(String host) {
    int times = Math.min(failedStarts.merge(host, 1, Integer::sum), MOST_EXCLUSION_STEPS);
    excludedUntil.put(host, System.nanoTime() + EXCLUSION_STEP.toNanos() * times);
  }

  private boolean apply(MembershipChange change, ClusterView view, EtcdClient etcd)
      throws Failure, InterruptedException {
    switch (change) {
      case MembershipChange.AddLearner(ServerOffer offer) -> {
        var _ = etcd.addLearner(offer.peerUrls());
        log.info("added " + offer.host() + " to the cluster as a learner");
      }
      case MembershipChange.Promote(ClusterMember member) -> {
        if (!etcd.promote(member.id())) {
          return false;
        }
        failedStarts.remove(member.label());
        log.info("gave " + member.label() + " a vote");
      }
      case MembershipChange.Remove(ClusterMember member, MembershipChange.Reason reason) -> {
        etcd.remove(member.id());
        Optional<String> host = view.offerFor(member).map(ServerOffer::host);
        if (reason == MembershipChange.Reason.STUCK) {
          host.ifPresent(this::exclude);
        }
        log.info("removed " + host.orElse(member.label()) + " from the cluster: " + reason.text);
      }
      case MembershipChange.MoveLeader(ClusterMember member) -> {
        etcd.moveLeader(member.id());
        log.info("handed the lead to " + member.label());
      }
      case MembershipChange.UpdatePeerUrls(ClusterMember member, List<URI> urls) -> {
        etcd.updatePeerUrls(member.id(), urls);
        log.info(member.label() + " has moved to " + UrlLists.join(urls));
      }
    }
    return true;
  }
}
