package dev.tend.world.cluster;

import java.net.URI;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** A member of the cluster. One that has never started has no name and no client URLs. */
record Seat(
    long id, String name, List<URI> peerUrls, List<URI> clientUrls, boolean voting, State state) {
  /** What came of asking it. */
  enum State {
    SILENT,
    LEADERLESS,
    HEALTHY
  }

  boolean healthy() {
    return state == State.HEALTHY;
  }

  boolean hasStarted() {
    return !name.isEmpty();
  }

  Seat in(State next) {
    return new Seat(id, name, peerUrls, clientUrls, voting, next);
  }

  /** What a person knows it by. */
  String label() {
    return hasStarted() ? name : peerUrls.isEmpty() ? Long.toHexString(id) : Urls.join(peerUrls);
  }

  /** etcd takes commas and equal signs in a name for its own. */
  static String nameInEtcd(String host) {
    return URLEncoder.encode(host, StandardCharsets.UTF_8);
  }

  static String hostOf(String nameInEtcd) {
    try {
      return URLDecoder.decode(nameInEtcd, StandardCharsets.UTF_8);
    } catch (IllegalArgumentException notOurs) {
      return nameInEtcd;
    }
  }
}
