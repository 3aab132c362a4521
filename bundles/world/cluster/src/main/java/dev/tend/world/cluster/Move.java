package dev.tend.world.cluster;

import java.net.URI;
import java.util.List;

/** One change to the membership. */
sealed interface Move {
  /** Makes a learner of a spare. */
  record Admit(Offer offer) implements Move {}

  record Promote(Seat seat) implements Move {}

  record Remove(Seat seat, Reason reason) implements Move {}

  /** Makes this voter the leader. */
  record HandOver(Seat seat) implements Move {}

  /** Tells the others that a member has moved to other peer URLs. */
  record Readdress(Seat seat, List<URI> peerUrls) implements Move {}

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
