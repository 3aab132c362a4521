package dev.tend.commons;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.Log;
import dev.tend.api.world.Store;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;

/**
 * This process's claim to its host's name, and the host's facts. The claim ends with the process.
 * The facts outlast it, so that a restart changes nothing for others.
 */
final class Presence {
  private static final Duration LONGEST_SESSION = Duration.ofSeconds(10);

  /**
   * Nobody waits for a name or a lock that is not shared, so renewing it would only wear the disk.
   */
  private static final Duration UNSHARED_SESSION = Duration.ofDays(30);

  /** The seat of a host that has its World to itself. */
  static final String ALONE = "alone";

  /** Who this is: the host, and this process. Locks are held under it too. */
  final Map<String, String> identity;

  final Lease session;
  final Lease life;
  private final Bytes signature;
  private final String process = Long.toHexString(ThreadLocalRandom.current().nextLong());
  private final Duration hostTtl;
  private final Pen pen;
  private final String host;
  private final String prefix;
  private final String seat;
  private final Contact contact;
  private final Log log;

  /** The revision of another's claim, which has been challenged. */
  private long challenged;

  /** The seat is the same for all processes that have held one prefix since the machine started. */
  Presence(Pen pen, String host, String seat, Duration hostTtl, Contact contact, Log log) {
    this.pen = pen;
    this.host = host;
    this.seat = seat;
    this.contact = contact;
    this.log = log;
    prefix = Keys.host(host);
    Duration time = hostTtl.compareTo(LONGEST_SESSION) < 0 ? hostTtl : LONGEST_SESSION;
    session = new Lease(pen.store(), seat.equals(ALONE) ? UNSHARED_SESSION : time);
    life = new Lease(pen.store(), hostTtl);
    this.hostTtl = hostTtl;
    identity = Map.of("host", host, "seat", seat, "process", process);
    signature = Codec.encode(new TreeMap<>(identity));
  }

  /** Tells whether this process has the name. If not, call again when the host's keys change. */
  boolean claimName() throws Failure, InterruptedException {
    long lease = session.keep();
    String key = prefix + Keys.SESSION;
    Store.Entry claim = pen.mirror().get(key);
    if (claim == null || !claim.value().equals(signature)) {
      // Whoever sat in this seat before has let go of the prefix, and so has ended.
      if (claim != null && !Codec.field(claim.value(), "seat").equals(seat)) {
        challenge(claim, lease);
        return false;
      }
      challenged = 0;
      return pen.put(key, claim, signature, lease) && claimName();
    }
    Store.Entry challenge = pen.mirror().get(prefix + Keys.CHALLENGE);
    if (challenge == null) {
      return true;
    }
    if (!challenge.value().equals(signature)) {
      log.warn("another Tend asked for this host's name, " + host + ", and is refused");
    }
    return pen.commit(
        List.of(Pen.unchanged(key, claim)),
        List.of(new Store.Put(key, signature, lease), new Store.Delete(challenge.key())));
  }

  /** A live holder answers by writing its claim again. A dead one's claim ends by itself. */
  private void challenge(Store.Entry claim, long lease) throws Failure, InterruptedException {
    if (challenged == 0) {
      log.info("the name " + host + " is taken; waiting to see whether its holder is alive");
      Store.Write question = new Store.Put(prefix + Keys.CHALLENGE, signature, lease);
      if (pen.commit(List.of(Pen.unchanged(claim.key(), claim)), List.of(question))) {
        challenged = claim.revision();
      }
    } else if (challenged != claim.revision()) {
      contact.fail(
          "another live host is named \"" + host + "\"; give this one a --hostname of its own");
    }
  }

  /** Whether a value bears this process's identity. */
  boolean wrote(Bytes value) {
    return Codec.field(value, "process").equals(process);
  }

  /** Whether an identity is this process's, or that of one whose place it has taken. */
  boolean inherits(Bytes other) {
    return Codec.field(other, "host").equals(host) || Codec.field(other, "seat").equals(seat);
  }

  /** Holds as long as this process has the name. */
  Store.Condition fence() {
    String key = prefix + Keys.SESSION;
    Store.Entry claim = pen.mirror().get(key);
    return new Store.Condition(
        key, claim != null && claim.value().equals(signature) ? claim.revision() : -1);
  }

  boolean publish(Bytes facts) throws Failure, InterruptedException {
    long lease = life.keep();
    Store.Put stated = new FactsLease(lease, hostTtl, Optional.empty()).putFor(host);
    List<Store.Put> puts = List.of(new Store.Put(prefix + Keys.FACTS, facts, lease), stated);
    return puts.stream().allMatch(this::isStored)
        || pen.commit(List.of(fence()), List.copyOf(puts));
  }

  private boolean isStored(Store.Put put) {
    Store.Entry stored = pen.mirror().get(put.key());
    return stored != null && stored.value().equals(put.value());
  }

  /** Gives up the name, and says when the facts are to go. */
  void leave() throws Failure, InterruptedException {
    Store.Entry stored = pen.mirror().get(prefix + Keys.LEASE);
    FactsLease lease = stored == null ? null : FactsLease.decode(stored.value()).orElse(null);
    if (lease != null && lease.expires().isEmpty()) {
      var _ =
          pen.commit(
              List.of(fence(), Pen.unchanged(prefix + Keys.LEASE, stored)),
              List.of(lease.runningOutFrom(Instant.now()).putFor(host)));
    }
    session.revoke();
  }
}
