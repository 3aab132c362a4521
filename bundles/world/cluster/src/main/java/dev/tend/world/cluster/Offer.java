package dev.tend.world.cluster;

import dev.tend.api.Bytes;
import dev.tend.api.world.Store;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A host's offer to run a server. It lies under a lease.
 *
 * @param member the member that it runs or has the data of, or 0
 * @param leaving whether it is about to stop, and asks to be removed
 */
record Offer(
    String host,
    String identity,
    List<URI> peerUrls,
    List<URI> clientUrls,
    long member,
    boolean leaving) {
  static String keyOf(String host) {
    return View.OFFERS + Seat.nameInEtcd(host);
  }

  static Optional<Offer> decode(Store.Entry entry) {
    try {
      Document document = Document.parse(entry.value());
      return Optional.of(
              new Offer(
                  Seat.hostOf(entry.key().substring(View.OFFERS.length())),
                  document.text("identity"),
                  document.urls("server-urls"),
                  document.urls("client-urls"),
                  document.id("member"),
                  Boolean.parseBoolean(document.text("leaving"))))
          .filter(offer -> !offer.peerUrls.isEmpty());
    } catch (IllegalArgumentException malformed) {
      return Optional.empty();
    }
  }

  Bytes encode() {
    return new Document(
            Map.of(
                "identity", identity,
                "server-urls", Urls.join(peerUrls),
                "client-urls", Urls.join(clientUrls),
                "member", Long.toHexString(member),
                "leaving", Boolean.toString(leaving)))
        .bytes();
  }

  /** Whether the seat is this host's, or has been made for it. */
  boolean isFor(Seat seat) {
    return member == seat.id() || (!seat.hasStarted() && Urls.same(peerUrls, seat.peerUrls()));
  }
}
