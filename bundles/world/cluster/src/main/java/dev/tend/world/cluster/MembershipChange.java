package dev.tend.world.cluster;

import java.net.URI;
import java.util.List;

/** One change to the membership. */
sealed interface MembershipChange {
  /** Adds a spare host to the cluster, without a vote. */
  record AddLearner(ServerOffer offer) implements MembershipChange {}

  record Promote(ClusterMember member) implements MembershipChange {}

  record Remove(ClusterMember member, Reason reason) implements MembershipChange {}

  record MoveLeader(ClusterMember member) implements MembershipChange {}

  /** Tells the others that a member has moved to other peer URLs. */
  record UpdatePeerUrls(ClusterMember member, List<URI> peerUrls) implements MembershipChange {}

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
