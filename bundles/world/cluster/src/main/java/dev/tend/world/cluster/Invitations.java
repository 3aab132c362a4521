package dev.tend.world.cluster;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.world.Store;
import dev.tend.world.etcd.client.Etcd;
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
final class Invitations {
  /** How long a new cluster stays unused, so that an invitation can arrive. */
  static final Duration TO_ARRIVE = Duration.ofSeconds(5);

  private static final Duration LIFE = Duration.ofSeconds(10);

  private final Setup setup;
  private final Etcd.Connector connector;
  private final Etcd prober;
  private final Set<URI> beingAsked = ConcurrentHashMap.newKeySet();

  Invitations(Setup setup, Etcd.Connector connector, Etcd prober) {
    this.setup = setup;
    this.connector = connector;
    this.prober = prober;
  }

  /** The client URLs of the cluster that has invited this one's host, if any has. */
  static List<URI> receivedBy(Store store) throws Failure, InterruptedException {
    return store
        .get(View.INVITATION)
        .map(entry -> Urls.split(entry.value().lossyText()))
        .orElse(List.of());
  }

  /** Returns at once, since a host that is down may take seconds to fail. */
  void send(View view) {
    List<URI> urls = new ArrayList<>(setup.seeds());
    view.seats().forEach(seat -> urls.addAll(seat.clientUrls()));
    view.seats().stream().filter(Seat::healthy).forEach(seat -> urls.removeAll(seat.clientUrls()));
    for (URI url : setup.security().inOwnScheme(urls)) {
      if (!Urls.isLoopback(url) && beingAsked.add(url)) {
        Thread.startVirtualThread(() -> send(view, url));
      }
    }
  }

  private void send(View view, URI url) {
    try {
      if (prober.health(url).cluster() != view.cluster()) {
        try (Etcd other = connector.connect(List.of(url), setup.security().credentials())) {
          // The size marks a cluster that is already in use.
          if (other.get(View.SIZE).isEmpty() && receivedBy(other).isEmpty()) {
            Bytes members = Bytes.utf8(Urls.join(view.endpoints()));
            Store.Put invitation = new Store.Put(View.INVITATION, members, other.grant(LIFE));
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
