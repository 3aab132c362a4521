package dev.tend.worldlink;

import dev.tend.api.Failure;
import dev.tend.api.world.Store;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Enforces {@code --host-ttl} after a lone server has started. At each start etcd gives every lease
 * its full time again, so a server that runs only for single passes would never expire one.
 *
 * <p>A host that stops cleanly stores the time at which it expires. For every other host, the
 * process that started the server stores such a time, and a live host erases it again. Only times
 * that were stored by then are compared with the clock.
 */
final class HostExpiry {
  private final StoreMirror mirror;

  /** Expiry times that were written after this revision are ignored: etcd enforces those leases. */
  private volatile long lastRevisionInDoubt;

  HostExpiry(StoreMirror mirror) {
    this.mirror = mirror;
  }

  void serverStartedAlone() {
    lastRevisionInDoubt = Long.MAX_VALUE;
  }

  /** The mirror must be up to date. */
  boolean hasExpired(String host) {
    Store.Entry stored = mirror.get(WorldKeys.host(host) + WorldKeys.LEASE);
    return stored != null
        && stored.revision() <= lastRevisionInDoubt
        && leaseOf(host, stored)
            .flatMap(FactsLease::expires)
            .filter(Instant.now()::isAfter)
            .isPresent();
  }

  /** Gives nothing if the description is older than the facts, and so is of an earlier lease. */
  private Optional<FactsLease> leaseOf(String host, Store.Entry stored) {
    Store.Entry facts = mirror.get(WorldKeys.host(host) + WorldKeys.FACTS);
    return facts == null || facts.revision() > stored.revision()
        ? Optional.empty()
        : FactsLease.decode(stored.value());
  }

  /** For the publisher's thread. If a write's condition fails, that host has proved to be alive. */
  void expireHosts(StoreWriter storeWriter, String ownHost) throws Failure, InterruptedException {
    if (lastRevisionInDoubt == 0) {
      return;
    }
    boolean first = lastRevisionInDoubt == Long.MAX_VALUE;
    for (Map.Entry<String, Optional<Store.Entry>> found :
        mirror.ofEachHost(WorldKeys.LEASE).entrySet()) {
      String host = found.getKey();
      Store.Entry stored = found.getValue().orElse(null);
      FactsLease lease = stored == null ? null : leaseOf(host, stored).orElse(null);
      if (stored == null || lease == null || host.equals(ownHost)) {
        continue;
      }
      List<Store.Condition> unchanged = List.of(StoreWriter.unchanged(stored.key(), stored));
      if (hasExpired(host)) {
        storeWriter.commit(unchanged, deletionOf(host));
      } else if (first && lease.expires().isEmpty()) {
        storeWriter.commit(unchanged, List.of(lease.expiringFrom(Instant.now()).putFor(host)));
      }
    }
    if (first) {
      lastRevisionInDoubt = mirror.revision();
    }
  }

  private static List<Store.Write> deletionOf(String host) {
    return List.of(
        new Store.Delete(WorldKeys.host(host) + WorldKeys.LEASE),
        new Store.Delete(WorldKeys.host(host) + WorldKeys.FACTS),
        new Store.Delete(WorldKeys.host(host) + WorldKeys.SESSION));
  }
}
