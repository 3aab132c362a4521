package dev.tend.world.cluster;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.world.Store;
import dev.tend.world.cluster.config.ClusterConfig;
import dev.tend.world.cluster.format.UrlLists;
import dev.tend.world.cluster.membership.ClusterMember;
import dev.tend.world.cluster.membership.ClusterView;
import dev.tend.world.etcd.client.EtcdClient;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Calls the first host back after it has lost its prefix, as in a reinstall. It has no seeds, and
 * so starts a new and empty cluster. The leader of the old one finds that at the URL of a seed or
 * of a silent member, and writes into it where the old one can be reached.
 */
final class RejoinInvitations {
  /** How long a new cluster stays unused, so that an invitation can arrive. */
  static final Duration WAITING_PERIOD = Duration.ofSeconds(5);

  private static final Duration INVITATION_TTL = Duration.ofSeconds(10);

  private final ClusterConfig config;
  private final EtcdClient.Connector connector;
  private final EtcdClient prober;
  private final Set<URI> beingAsked = ConcurrentHashMap.newKeySet();

  RejoinInvitations(ClusterConfig config, EtcdClient.Connector connector, EtcdClient prober) {
    this.config = config;
    this.connector = connector;
    this.prober = prober;
  }

  /** The client URLs of the cluster that has invited this one's host, if any has. */
  static List<URI> receivedBy(Store store) throws Failure, InterruptedException {
    return store
        .get(ClusterView.INVITATION)
        .map(entry -> UrlLists.split(entry.value().lossyText()))
        .orElse(List.of());
  }

  /** Returns at once, since a host that is down may take seconds to fail. */
  void send(ClusterView view) {
    List<URI> urls = new ArrayList<>(config.seeds());
    view.members().forEach(seat -> urls.addAll(seat.clientUrls()));
    view.members().stream()
        .filter(ClusterMember::healthy)
        .forEach(seat -> urls.removeAll(seat.clientUrls()));
    for (URI url : config.security().inOwnScheme(urls)) {
      if (!UrlLists.isLoopback(url) && beingAsked.add(url)) {
        Thread.startVirtualThread(() -> send(view, url));
      }
    }
  }

  private void send(ClusterView view, URI url) {
    try {
      if (prober.health(url).cluster() != view.cluster()) {
        try (EtcdClient other = connector.connect(List.of(url), config.security().credentials())) {
          // The size marks a cluster that is already in use.
          if (other.get(ClusterView.SIZE).isEmpty() && receivedBy(other).isEmpty()) {
            Bytes members = Bytes.utf8(UrlLists.join(view.endpoints()));
            Store.Put invitation =
                new Store.Put(ClusterView.INVITATION, members, other.grant(INVITATION_TTL));
            var _ = other.commit(List.of(), List.of(invitation));
          }
        }
      }
    } catch (Failure | InterruptedException _) {
      // Nobody is there now, and the next survey asks again.
    } finally {
      beingAsked.remove(url);
    }
  }
}
