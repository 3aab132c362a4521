package dev.tend.world.cluster;

import dev.tend.world.etcd.client.EtcdClient;
import java.net.URI;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** A member of the cluster. One that has never started has no name and no client URLs. */
record ClusterMember(
    long id, String name, List<URI> peerUrls, List<URI> clientUrls, boolean voting, State state) {
  /** The result of the last health probe. */
  enum State {
    SILENT,
    LEADERLESS,
    HEALTHY
  }

  /** A member that has not been probed yet. */
  static ClusterMember of(EtcdClient.Member it) {
    return new ClusterMember(
        it.id(), hostOf(it.name()), it.peerUrls(), it.clientUrls(), !it.learner(), State.SILENT);
  }

  boolean healthy() {
    return state == State.HEALTHY;
  }

  boolean hasStarted() {
    return !name.isEmpty();
  }

  ClusterMember withState(State next) {
    return new ClusterMember(id, name, peerUrls, clientUrls, voting, next);
  }

  /** What messages call it. */
  String label() {
    return hasStarted()
        ? name
        : peerUrls.isEmpty() ? Long.toHexString(id) : UrlLists.join(peerUrls);
  }

  /** Host names are escaped, since commas and equals signs are separators in etcd's flags. */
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
