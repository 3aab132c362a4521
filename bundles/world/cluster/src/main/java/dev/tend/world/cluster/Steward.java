package dev.tend.world.cluster;

import dev.tend.api.Failure;
import dev.tend.api.Log;
import dev.tend.api.world.Store;
import dev.tend.world.etcd.client.Etcd;
import java.net.URI;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Changes the membership. Only the leader's Tend does, so changes come one at a time. */
final class Steward {
  private static final Duration SHUNNED_FOR = Duration.ofMinutes(1);

  private final Setup setup;
  private final Log log;

  /** When each member was first seen to be a learner, or a voter that is not healthy. */
  private final Map<Long, Long> waitingSince = new HashMap<>();

  private final Map<String, Long> shunnedSince = new HashMap<>();

  Steward(Setup setup, Log log) {
    this.setup = setup;
    this.log = log;
  }

  /** What was seen before a gap says nothing about how long a member has been silent. */
  void rest() {
    waitingSince.clear();
  }

  /** Makes at most one change. Tells whether another may be due soon. */
  boolean steer(View view, Etcd etcd) throws Failure, InterruptedException {
    if (view.idealSize().isEmpty()) {
      if (setup.active()) {
        var _ =
            etcd.commit(
                List.of(new Store.Condition(View.SIZE, 0)), List.of(View.size(setup.idealSize())));
      }
      return setup.active();
    }
    Optional<Move> move =
        setup.active()
            ? new Policy(view, view.idealSize().get(), waits(view), shunned()).next()
            : view.heir().map(Move.HandOver::new);
    if (move.isPresent() && make(move.get(), view, etcd)) {
      // Let a learner that is promoted start with a clean slate.
      waitingSince.keySet().retainAll(view.voters().stream().map(Seat::id).toList());
      if (setup.active()) {
        View.announceChange(etcd);
      }
    }
    return move.isPresent() || view.voters().size() < view.seats().size();
  }

  private Map<Long, Duration> waits(View view) {
    long now = System.nanoTime();
    Map<Long, Duration> waits = new HashMap<>();
    for (Seat seat : view.seats()) {
      if (!seat.voting() || !seat.healthy()) {
        waits.put(
            seat.id(), Duration.ofNanos(now - waitingSince.computeIfAbsent(seat.id(), _ -> now)));
      }
    }
    waitingSince.keySet().retainAll(waits.keySet());
    return waits;
  }

  private Set<String> shunned() {
    shunnedSince.values().removeIf(since -> System.nanoTime() - since > SHUNNED_FOR.toNanos());
    return shunnedSince.keySet();
  }

  private boolean make(Move move, View view, Etcd etcd) throws Failure, InterruptedException {
    switch (move) {
      case Move.Admit(Offer offer) -> {
        var _ = etcd.addLearner(offer.peerUrls());
        log.info("added " + offer.host() + " to the cluster as a learner");
      }
      case Move.Promote(Seat seat) -> {
        if (!etcd.promote(seat.id())) {
          return false;
        }
        log.info("gave " + seat.label() + " a vote");
      }
      case Move.Remove(Seat seat, Move.Reason reason) -> {
        etcd.remove(seat.id());
        Optional<String> host = view.offerFor(seat).map(Offer::host);
        if (reason == Move.Reason.STUCK) {
          host.ifPresent(name -> shunnedSince.put(name, System.nanoTime()));
        }
        log.info("removed " + host.orElse(seat.label()) + " from the cluster: " + reason.text);
      }
      case Move.HandOver(Seat seat) -> {
        etcd.moveLeader(seat.id());
        log.info("handed the lead to " + seat.label());
      }
      case Move.Readdress(Seat seat, List<URI> urls) -> {
        etcd.readdress(seat.id(), urls);
        log.info(seat.label() + " has moved to " + Urls.join(urls));
      }
    }
    return true;
  }
}
