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
 * @param waits for how long each learner has been one, and each voter has not been healthy
 * @param shunned hosts whose servers have lately failed to start
 */
record Policy(View view, int size, Map<Long, Duration> waits, Set<String> shunned) {
  /** For a silent voter to come back, and for a learner's host to start its server. */
  static final Duration GRACE = Duration.ofSeconds(10);

  static final Duration TO_CATCH_UP = Duration.ofSeconds(60);

  Optional<Move> next() {
    if (!isMajority(healthyVoters(), view.voters().size())) {
      return Optional.empty();
    }
    return dropLearner()
        .or(this::readdress)
        .or(this::letLeave)
        .or(this::dropDead)
        .or(this::shrink)
        .or(this::grow);
  }

  private Optional<Move> dropLearner() {
    for (Seat learner : learners()) {
      Offer offer = view.offerFor(learner).orElse(null);
      if (offer == null || offer.leaving()) {
        return remove(learner, offer == null ? Move.Reason.DEAD : Move.Reason.LEAVING);
      }
      if (hasWaited(learner, offer.member() == learner.id() ? TO_CATCH_UP : GRACE)) {
        return remove(learner, Move.Reason.STUCK);
      }
      if (staying() >= size) {
        return remove(learner, Move.Reason.SURPLUS);
      }
    }
    return Optional.empty();
  }

  private Optional<Move> readdress() {
    for (Seat seat : view.voters()) {
      Offer offer = view.offerFor(seat).orElse(null);
      if (offer != null && !Urls.same(offer.peerUrls(), seat.peerUrls()) && fits(offer, seat)) {
        return Optional.of(new Move.Readdress(seat, offer.peerUrls()));
      }
    }
    return Optional.empty();
  }

  /** The last voter stays, since it holds the only copy of the data. */
  private Optional<Move> letLeave() {
    List<Seat> leaving = view.voters().stream().filter(view::isLeaving).toList();
    if (leaving.isEmpty() || view.voters().size() == 1) {
      return Optional.empty();
    }
    if (leaving.stream().anyMatch(this::leads) && view.heir().isPresent()) {
      return view.heir().map(Move.HandOver::new);
    }
    Seat next =
        leaving.stream().filter(seat -> !leads(seat)).findFirst().orElse(leaving.getFirst());
    // It will stop anyway, so the dead must not count against those that remain.
    return canSpare(next)
        ? remove(next, Move.Reason.LEAVING)
        : remove(dead().getFirst(), Move.Reason.DEAD);
  }

  /** With nobody to take its place a dead voter stays, and may come back with its data. */
  private Optional<Move> dropDead() {
    for (Seat seat : dead()) {
      if (view.voters().size() > size || (hasWaited(seat, GRACE) && spareFor(seat).isPresent())) {
        return remove(seat, Move.Reason.DEAD);
      }
    }
    return Optional.empty();
  }

  private Optional<Move> shrink() {
    return view.voters().reversed().stream()
        .filter(seat -> view.voters().size() > size && !leads(seat) && canSpare(seat))
        .findFirst()
        .map(seat -> new Move.Remove(seat, Move.Reason.SURPLUS));
  }

  private Optional<Move> grow() {
    if (!learners().isEmpty()) {
      return learners().stream().filter(Seat::healthy).findFirst().map(Move.Promote::new);
    }
    return staying() < size ? spareFor(null).map(Move.Admit::new) : Optional.empty();
  }

  private Optional<Offer> spareFor(@Nullable Seat going) {
    return view.compatibleSpares().stream()
        .filter(offer -> !shunned.contains(offer.host()) && fits(offer, going))
        .min(Comparator.comparing(Offer::host));
  }

  /** etcd gives no two members the same peer URL. */
  private boolean fits(Offer offer, @Nullable Seat except) {
    return view.seats().stream()
        .allMatch(
            seat -> seat.equals(except) || Collections.disjoint(seat.peerUrls(), offer.peerUrls()));
  }

  private boolean canSpare(Seat voter) {
    return isMajority(healthyVoters() - (voter.healthy() ? 1 : 0), view.voters().size() - 1);
  }

  private static boolean isMajority(int some, int all) {
    return 2 * some > all;
  }

  private int healthyVoters() {
    return view.voters().size() - dead().size();
  }

  private long staying() {
    return view.voters().stream().filter(seat -> !view.isLeaving(seat)).count();
  }

  private List<Seat> dead() {
    return view.voters().stream().filter(seat -> !seat.healthy()).toList();
  }

  private List<Seat> learners() {
    return view.seats().stream().filter(seat -> !seat.voting()).toList();
  }

  private boolean leads(Seat seat) {
    return seat.id() == view.leader();
  }

  private boolean hasWaited(Seat seat, Duration time) {
    return waits.getOrDefault(seat.id(), Duration.ZERO).compareTo(time) >= 0;
  }

  private static Optional<Move> remove(Seat seat, Move.Reason reason) {
    return Optional.of(new Move.Remove(seat, reason));
  }
}
