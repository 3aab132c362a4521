package dev.tend.world.cluster;

import java.net.URI;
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

  Optional<Change> next() {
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

  private Optional<Change> removeLearner() {
    for (ClusterMember learner : learners()) {
      ServerOffer offer = view.offerFor(learner).orElse(null);
      if (offer == null || offer.leaving()) {
        return remove(learner, offer == null ? Change.Reason.DEAD : Change.Reason.LEAVING);
      }
      if (hasWaited(learner, offer.memberId() == learner.id() ? CATCH_UP_TIMEOUT : GRACE)) {
        return remove(learner, Change.Reason.STUCK);
      }
      if (staying() >= size) {
        return remove(learner, Change.Reason.SURPLUS);
      }
    }
    return Optional.empty();
  }

  private Optional<Change> updatePeerUrls() {
    for (ClusterMember member : view.voters()) {
      ServerOffer offer = view.offerFor(member).orElse(null);
      if (offer != null
          && !UrlLists.same(offer.peerUrls(), member.peerUrls())
          && hasUniquePeerUrls(offer, member)) {
        return Optional.of(new Change.UpdatePeerUrls(member, offer.peerUrls()));
      }
    }
    return Optional.empty();
  }

  /** The last voter stays, since it holds the only copy of the data. */
  private Optional<Change> removeLeaving() {
    List<ClusterMember> leaving = view.voters().stream().filter(view::isLeaving).toList();
    if (leaving.isEmpty() || view.voters().size() == 1) {
      return Optional.empty();
    }
    if (leaving.stream().anyMatch(this::leads) && view.nextLeader().isPresent()) {
      return view.nextLeader().map(Change.MoveLeader::new);
    }
    ClusterMember next =
        leaving.stream().filter(member -> !leads(member)).findFirst().orElse(leaving.getFirst());
    // It will stop anyway. If its removal would cost the quorum, a dead voter is removed first.
    return keepsQuorumWithout(next)
        ? remove(next, Change.Reason.LEAVING)
        : remove(dead().getFirst(), Change.Reason.DEAD);
  }

  /** A dead voter stays unless a spare can replace it, since it may come back with its data. */
  private Optional<Change> removeDead() {
    for (ClusterMember member : dead()) {
      if (view.voters().size() > size
          || (hasWaited(member, GRACE) && spareFor(member).isPresent())) {
        return remove(member, Change.Reason.DEAD);
      }
    }
    return Optional.empty();
  }

  private Optional<Change> shrink() {
    return view.voters().reversed().stream()
        .filter(
            member -> view.voters().size() > size && !leads(member) && keepsQuorumWithout(member))
        .findFirst()
        .map(member -> new Change.Remove(member, Change.Reason.SURPLUS));
  }

  private Optional<Change> grow() {
    if (!learners().isEmpty()) {
      return learners().stream()
          .filter(ClusterMember::healthy)
          .findFirst()
          .map(Change.Promote::new);
    }
    return staying() < size ? spareFor(null).map(Change.AddLearner::new) : Optional.empty();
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

  private static Optional<Change> remove(ClusterMember member, Change.Reason reason) {
    return Optional.of(new Change.Remove(member, reason));
  }

  /** One change to the membership. */
  sealed interface Change {
    /** Adds a spare host to the cluster, without a vote. */
    record AddLearner(ServerOffer offer) implements Change {}

    record Promote(ClusterMember member) implements Change {}

    record Remove(ClusterMember member, Reason reason) implements Change {}

    record MoveLeader(ClusterMember member) implements Change {}

    /** Tells the others that a member has moved to other peer URLs. */
    record UpdatePeerUrls(ClusterMember member, List<URI> peerUrls) implements Change {}

    enum Reason {
      LEAVING("it is leaving"),
      DEAD("it does not answer"),
      SURPLUS("the cluster is large enough without it"),
      STUCK("it did not start and catch up in time");

      final String text;

      Reason(String text) {
        this.text = text;
      }
    }
  }
}
