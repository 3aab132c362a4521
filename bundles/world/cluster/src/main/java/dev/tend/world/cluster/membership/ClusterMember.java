package dev.tend.world.cluster.membership;

import dev.tend.world.cluster.format.UrlLists;
import java.net.URI;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** A member of the cluster. One that has never started has no name and no client URLs. */
public record ClusterMember(
    long id, String name, List<URI> peerUrls, List<URI> clientUrls, boolean voting, State state) {
  /** What came of asking it. */
  public enum State {
    SILENT,
    LEADERLESS,
    HEALTHY
  }

  public boolean healthy() {
    return state == State.HEALTHY;
  }

  boolean hasStarted() {
    return !name.isEmpty();
  }

  public ClusterMember withState(State next) {
    return new ClusterMember(id, name, peerUrls, clientUrls, voting, next);
  }

  /** What a person knows it by. */
  public String label() {
    return hasStarted()
        ? name
        : peerUrls.isEmpty() ? Long.toHexString(id) : UrlLists.join(peerUrls);
  }

  /** etcd takes commas and equal signs in a name for its own. */
  public static String nameInEtcd(String host) {
    return URLEncoder.encode(host, StandardCharsets.UTF_8);
  }

  public static String hostOf(String nameInEtcd) {
    try {
      return URLDecoder.decode(nameInEtcd, StandardCharsets.UTF_8);
    } catch (IllegalArgumentException notOurs) {
      return nameInEtcd;
    }
  }
}
