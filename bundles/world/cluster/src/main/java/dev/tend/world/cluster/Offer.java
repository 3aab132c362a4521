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
 * @param compatible whether its etcd is new enough for the cluster
 * @param problem why it cannot run its server
 */
record Offer(
    String host,
    String identity,
    List<URI> peerUrls,
    List<URI> clientUrls,
    long member,
    boolean leaving,
    boolean compatible,
    Optional<String> problem) {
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
                  Boolean.parseBoolean(document.text("leaving")),
                  Boolean.parseBoolean(document.fields().getOrDefault("compatible", "true")),
                  Optional.ofNullable(document.fields().get("problem"))
                      .filter(why -> !why.isEmpty())))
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
                "leaving", Boolean.toString(leaving),
                "compatible", Boolean.toString(compatible),
                "problem", problem.orElse("")))
        .bytes();
  }

  /** Whether the seat is this host's, or has been made for it. */
  boolean isFor(Seat seat) {
    return member == seat.id() || (!seat.hasStarted() && Urls.same(peerUrls, seat.peerUrls()));
  }
}
