package dev.tend.itests.cluster;

import dev.tend.itests.harness.EtcdServer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Makes hosts, and ends them all. Hold it in an {@code @AutoClose} field. */
final class ClusterHosts implements AutoCloseable {
  /** Only two of these tests run at once. More would starve etcd of the time to keep a leader. */
  static final String LANE_A = "clusters, first lane";

  static final String LANE_B = "clusters, second lane";

  private final List<ClusterHost> hosts = new ArrayList<>();

  ClusterHost add(String name) {
    return add(name, "http");
  }

  ClusterHost add(String name, String scheme) {
    int port = EtcdServer.freePortPair();
    String start = scheme + "://127.0.0.1:";
    return add(new ClusterHost(name, start + port, start + (port + 1)));
  }

  ClusterHost add(ClusterHost host) {
    hosts.add(host);
    return host;
  }

  /** Starts hosts that all become voters. The first has no seed, and is the seed of the others. */
  List<ClusterHost> form(String... names) throws IOException {
    List<ClusterHost> formed = new ArrayList<>();
    for (String name : names) {
      ClusterHost host =
          formed.isEmpty()
              ? add(name).with("--ideal-cluster-size", Integer.toString(names.length))
              : add(name).seededBy(formed.getFirst());
      formed.add(host.start());
    }
    formed.getFirst().awaitVoters(names);
    return formed;
  }

  static String freeUrl(String scheme) {
    return scheme + "://127.0.0.1:" + EtcdServer.freePort();
  }

  @Override
  public void close() throws IOException {
    for (ClusterHost host : hosts) {
      host.site.close();
    }
  }
}
