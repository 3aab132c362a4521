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
  /** For each time in a row, since a host that was only slow to come back should not wait long. */
  private static final Duration SHUNNED_FOR = Duration.ofSeconds(15);

  private static final int MOST_STRIKES = 20;

  private final Setup setup;
  private final Log log;

  /** When each member was first seen to be a learner, or a voter that is not healthy. */
  private final Map<Long, Long> waitingSince = new HashMap<>();

  private final Map<String, Long> shunnedUntil = new HashMap<>();
  private final Map<String, Integer> strikes = new HashMap<>();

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
    shunnedUntil.values().removeIf(until -> System.nanoTime() - until > 0);
    return shunnedUntil.keySet();
  }

  private void shun(String host) {
    int times = Math.min(strikes.merge(host, 1, Integer::sum), MOST_STRIKES);
    shunnedUntil.put(host, System.nanoTime() + SHUNNED_FOR.toNanos() * times);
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
        strikes.remove(seat.label());
        log.info("gave " + seat.label() + " a vote");
      }
      case Move.Remove(Seat seat, Move.Reason reason) -> {
        etcd.remove(seat.id());
        Optional<String> host = view.offerFor(seat).map(Offer::host);
        if (reason == Move.Reason.STUCK) {
          host.ifPresent(this::shun);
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
