package dev.tend.worldlink;

import dev.tend.api.Failure;
import dev.tend.api.world.Store;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Holds hosts to their {@code --host-ttl} after a lone server has started. etcd then gives every
 * lease its full time again, so a server that only runs for single passes would never end one.
 *
 * <p>A host that leaves in order writes down when its time is up. For every other host, the process
 * that has started the server writes that down, and a host that is alive takes it back. Clocks are
 * compared only for what was written by then.
 */
final class HostExpiry {
  private final StoreMirror mirror;

  /** Times written after this revision are left to etcd. */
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

  /** A description that is older than the facts is that of an earlier lease. */
  private Optional<FactsLease> leaseOf(String host, Store.Entry stored) {
    Store.Entry facts = mirror.get(WorldKeys.host(host) + WorldKeys.FACTS);
    return facts == null || facts.revision() > stored.revision()
        ? Optional.empty()
        : FactsLease.decode(stored.value());
  }

  /** For the writer's thread. A write that loses a race was beaten by the host's own. */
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
        var _ = storeWriter.commit(unchanged, deletionOf(host));
      } else if (first && lease.expires().isEmpty()) {
        var _ =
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
