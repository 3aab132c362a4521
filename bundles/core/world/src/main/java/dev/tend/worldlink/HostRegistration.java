package dev.tend.worldlink;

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
final class HostRegistration {
  private static final Duration LONGEST_SESSION = Duration.ofSeconds(10);

  /**
   * Nobody waits for a name or a lock that is not shared, so renewing it would only wear the disk.
   */
  private static final Duration UNSHARED_SESSION = Duration.ofDays(30);

  /** The seat of a host that has its World to itself. */
  static final String UNSHARED_PREFIX = "alone";

  /** Who this is: the host, and this process. Locks are held under it too. */
  final Map<String, String> identity;

  final RenewedLease session;
  final RenewedLease factsLease;
  private final Bytes encodedIdentity;
  private final String process = Long.toHexString(ThreadLocalRandom.current().nextLong());
  private final Duration hostTtl;
  private final StoreWriter storeWriter;
  private final String host;
  private final String prefix;
  private final String prefixIdentity;
  private final Reachability reachability;
  private final Log log;

  /** The revision of another's claim, which has been challenged. */
  private long challengedRevision;

  /** The seat is the same for all processes that have held one prefix since the machine started. */
  HostRegistration(
      StoreWriter storeWriter,
      String host,
      String prefixIdentity,
      Duration hostTtl,
      Reachability reachability,
      Log log) {
    this.storeWriter = storeWriter;
    this.host = host;
    this.prefixIdentity = prefixIdentity;
    this.reachability = reachability;
    this.log = log;
    prefix = WorldKeys.host(host);
    Duration time = hostTtl.compareTo(LONGEST_SESSION) < 0 ? hostTtl : LONGEST_SESSION;
    session =
        new RenewedLease(
            storeWriter.store(), prefixIdentity.equals(UNSHARED_PREFIX) ? UNSHARED_SESSION : time);
    factsLease = new RenewedLease(storeWriter.store(), hostTtl);
    this.hostTtl = hostTtl;
    identity = Map.of("host", host, "seat", prefixIdentity, "process", process);
    encodedIdentity = WorldJson.encode(new TreeMap<>(identity));
  }

  /** Tells whether this process has the name. If not, call again when the host's keys change. */
  boolean claimName() throws Failure, InterruptedException {
    long lease = session.renewIfDue();
    String key = prefix + WorldKeys.SESSION;
    Store.Entry claim = storeWriter.mirror().get(key);
    if (claim == null || !claim.value().equals(encodedIdentity)) {
      // Whoever sat in this seat before has let go of the prefix, and so has ended.
      if (claim != null && !WorldJson.field(claim.value(), "seat").equals(prefixIdentity)) {
        challenge(claim, lease);
        return false;
      }
      challengedRevision = 0;
      return storeWriter.put(key, claim, encodedIdentity, lease) && claimName();
    }
    Store.Entry challenge = storeWriter.mirror().get(prefix + WorldKeys.CHALLENGE);
    if (challenge == null) {
      return true;
    }
    if (!challenge.value().equals(encodedIdentity)) {
      log.warn("another Tend asked for this host's name, " + host + ", and is refused");
    }
    return storeWriter.commit(
        List.of(StoreWriter.unchanged(key, claim)),
        List.of(new Store.Put(key, encodedIdentity, lease), new Store.Delete(challenge.key())));
  }

  /** A live holder answers by writing its claim again. A dead one's claim ends by itself. */
  private void challenge(Store.Entry claim, long lease) throws Failure, InterruptedException {
    if (challengedRevision == 0) {
      log.info("the name " + host + " is taken; waiting to see whether its holder is alive");
      Store.Write question = new Store.Put(prefix + WorldKeys.CHALLENGE, encodedIdentity, lease);
      if (storeWriter.commit(
          List.of(StoreWriter.unchanged(claim.key(), claim)), List.of(question))) {
        challengedRevision = claim.revision();
      }
    } else if (challengedRevision != claim.revision()) {
      reachability.fail(
          "another live host is named \"" + host + "\"; give this one a --hostname of its own");
    }
  }

  /** Whether a value bears this process's identity. */
  boolean isOfThisProcess(Bytes value) {
    return WorldJson.field(value, "process").equals(process);
  }

  /** Whether an identity is this process's, or that of one whose place it has taken. */
  boolean isOfThisHost(Bytes other) {
    return WorldJson.field(other, "host").equals(host)
        || WorldJson.field(other, "seat").equals(prefixIdentity);
  }

  /** Holds as long as this process has the name. */
  Store.Condition fence() {
    String key = prefix + WorldKeys.SESSION;
    Store.Entry claim = storeWriter.mirror().get(key);
    return new Store.Condition(
        key, claim != null && claim.value().equals(encodedIdentity) ? claim.revision() : -1);
  }

  boolean publishFacts(Bytes facts) throws Failure, InterruptedException {
    long lease = factsLease.renewIfDue();
    Store.Put stated = new FactsLease(lease, hostTtl, Optional.empty()).putFor(host);
    List<Store.Put> puts = List.of(new Store.Put(prefix + WorldKeys.FACTS, facts, lease), stated);
    return puts.stream().allMatch(this::isStored)
        || storeWriter.commit(List.of(fence()), List.copyOf(puts));
  }

  private boolean isStored(Store.Put put) {
    Store.Entry stored = storeWriter.mirror().get(put.key());
    return stored != null && stored.value().equals(put.value());
  }

  /** Gives up the name, and says when the facts are to go. */
  void leave() throws Failure, InterruptedException {
    Store.Entry stored = storeWriter.mirror().get(prefix + WorldKeys.LEASE);
    FactsLease lease = stored == null ? null : FactsLease.decode(stored.value()).orElse(null);
    if (lease != null && lease.expires().isEmpty()) {
      var _ =
          storeWriter.commit(
              List.of(fence(), StoreWriter.unchanged(prefix + WorldKeys.LEASE, stored)),
              List.of(lease.expiringFrom(Instant.now()).putFor(host)));
    }
    session.revoke();
  }
}
