package dev.tend.world.cluster;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.world.Store;
import dev.tend.world.etcd.client.EtcdClient;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Brings the first host back into its cluster after it has lost its prefix, as in a reinstall. That
 * host has no seeds, so it starts a new, empty cluster. The leader of the old cluster finds the new
 * one at the URL of a seed or of a silent member, and writes an invitation with its own URLs into
 * it.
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

  /** The client URLs in the invitation that this store holds, if it holds one. */
  static List<URI> receivedBy(Store store) throws Failure, InterruptedException {
    return store
        .get(ClusterView.INVITATION)
        .map(entry -> UrlLists.split(entry.value().lossyText()))
        .orElse(List.of());
  }

  /** Returns at once, since a host that is down may take seconds to fail. */
  void send(ClusterView view) {
    List<URI> urls = new ArrayList<>(config.seeds());
    view.members().forEach(member -> urls.addAll(member.clientUrls()));
    view.members().stream()
        .filter(ClusterMember::healthy)
        .forEach(member -> urls.removeAll(member.clientUrls()));
    for (URI url : config.security().inOwnScheme(urls)) {
      if (!UrlLists.isLoopback(url) && beingAsked.add(url)) {
        Thread.startVirtualThread(() -> send(view, url));
      }
    }
  }

  private void send(ClusterView view, URI url) {
    try {
      if (prober.membership().health(url).cluster() != view.cluster()) {
        try (EtcdClient other = connector.connect(List.of(url), config.security().credentials())) {
          // A cluster that has an ideal size is already in use, and is left alone.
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
