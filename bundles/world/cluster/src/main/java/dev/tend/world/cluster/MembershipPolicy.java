package dev.tend.world.cluster;

import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Decides the next change to the membership. It has no state and does no I/O.
 *
 * @param waits for how long each learner has been one, and each voter has been unhealthy
 * @param excludedHosts hosts whose servers have recently failed to start
 */
record MembershipPolicy(
    ClusterView view, int size, Map<Long, Duration> waits, Set<String> excludedHosts) {
  /** How long a silent voter may take to come back, and a learner's host to start its server. */
  static final Duration GRACE = Duration.ofSeconds(10);

  static final Duration CATCH_UP_TIMEOUT = Duration.ofSeconds(60);

  Optional<MembershipChange> next() {
    if (!isMajority(healthyVoters(), view.voters().size())) {
      return Optional.empty();
    }
    return removeLearner()
        .or(this::updatePeerUrls)
        .or(this::removeLeaving)
        .or(this::removeDead)
        .or(this::shrink)
        .or(this::grow);
  }

  private Optional<MembershipChange> removeLearner() {
    for (ClusterMember learner : learners()) {
      ServerOffer offer = view.offerFor(learner).orElse(null);
      if (offer == null || offer.leaving()) {
        return remove(
            learner,
            offer == null ? MembershipChange.Reason.DEAD : MembershipChange.Reason.LEAVING);
      }
      if (hasWaited(learner, offer.memberId() == learner.id() ? CATCH_UP_TIMEOUT : GRACE)) {
        return remove(learner, MembershipChange.Reason.STUCK);
      }
      if (staying() >= size) {
        return remove(learner, MembershipChange.Reason.SURPLUS);
      }
    }
    return Optional.empty();
  }

  private Optional<MembershipChange> updatePeerUrls() {
    for (ClusterMember member : view.voters()) {
      ServerOffer offer = view.offerFor(member).orElse(null);
      if (offer != null
          && !UrlLists.same(offer.peerUrls(), member.peerUrls())
          && hasUniquePeerUrls(offer, member)) {
        return Optional.of(new MembershipChange.UpdatePeerUrls(member, offer.peerUrls()));
      }
    }
    return Optional.empty();
  }

  /** The last voter stays, since it holds the only copy of the data. */
  private Optional<MembershipChange> removeLeaving() {
    List<ClusterMember> leaving = view.voters().stream().filter(view::isLeaving).toList();
    if (leaving.isEmpty() || view.voters().size() == 1) {
      return Optional.empty();
    }
    if (leaving.stream().anyMatch(this::leads) && view.nextLeader().isPresent()) {
      return view.nextLeader().map(MembershipChange.MoveLeader::new);
    }
    ClusterMember next =
        leaving.stream().filter(member -> !leads(member)).findFirst().orElse(leaving.getFirst());
    // The leaving voter will stop anyway. If that would cost the quorum, a dead voter is removed
    // first.
    return keepsQuorumWithout(next)
        ? remove(next, MembershipChange.Reason.LEAVING)
        : remove(dead().getFirst(), MembershipChange.Reason.DEAD);
  }

  /** A dead voter stays unless a spare can replace it, since it may come back with its data. */
  private Optional<MembershipChange> removeDead() {
    for (ClusterMember member : dead()) {
      if (view.voters().size() > size
          || (hasWaited(member, GRACE) && spareFor(member).isPresent())) {
        return remove(member, MembershipChange.Reason.DEAD);
      }
    }
    return Optional.empty();
  }

  private Optional<MembershipChange> shrink() {
    return view.voters().reversed().stream()
        .filter(
            member -> view.voters().size() > size && !leads(member) && keepsQuorumWithout(member))
        .findFirst()
        .map(member -> new MembershipChange.Remove(member, MembershipChange.Reason.SURPLUS));
  }

  private Optional<MembershipChange> grow() {
    if (!learners().isEmpty()) {
      return learners().stream()
          .filter(ClusterMember::healthy)
          .findFirst()
          .map(MembershipChange.Promote::new);
    }
    return staying() < size
        ? spareFor(null).map(MembershipChange.AddLearner::new)
        : Optional.empty();
  }

  private Optional<ServerOffer> spareFor(@Nullable ClusterMember going) {
    return view.compatibleSpares().stream()
        .filter(offer -> !excludedHosts.contains(offer.host()) && hasUniquePeerUrls(offer, going))
        .min(Comparator.comparing(ServerOffer::host));
  }

  /** etcd gives no two members the same peer URL. */
  private boolean hasUniquePeerUrls(ServerOffer offer, @Nullable ClusterMember except) {
    return view.members().stream()
        .allMatch(member ->
            member.equals(except) || Collections.disjoint(member.peerUrls(), offer.peerUrls()));
  }

  private boolean keepsQuorumWithout(ClusterMember voter) {
    return isMajority(healthyVoters() - (voter.healthy() ? 1 : 0), view.voters().size() - 1);
  }

  private static boolean isMajority(int some, int all) {
    return 2 * some > all;
  }

  private int healthyVoters() {
    return view.voters().size() - dead().size();
  }

  private long staying() {
    return view.voters().stream().filter(member -> !view.isLeaving(member)).count();
  }

  private List<ClusterMember> dead() {
    return view.voters().stream().filter(member -> !member.healthy()).toList();
  }

  private List<ClusterMember> learners() {
    return view.members().stream().filter(member -> !member.voting()).toList();
  }

  private boolean leads(ClusterMember member) {
    return member.id() == view.leader();
  }

  private boolean hasWaited(ClusterMember member, Duration time) {
    return waits.getOrDefault(member.id(), Duration.ZERO).compareTo(time) >= 0;
  }

  private static Optional<MembershipChange> remove(
      ClusterMember member, MembershipChange.Reason reason) {
    return Optional.of(new MembershipChange.Remove(member, reason));
  }
}
