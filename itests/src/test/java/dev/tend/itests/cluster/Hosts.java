package dev.tend.itests.cluster;

import dev.tend.itests.harness.EtcdServer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Makes hosts, and ends them all. Hold it in an {@code @AutoClose} field. */
final class Hosts implements AutoCloseable {
  /** Only two of these tests run at once. More would starve etcd of the time to keep a leader. */
  static final String LANE_A = "clusters, first lane";

  static final String LANE_B = "clusters, second lane";

  private final List<Host> hosts = new ArrayList<>();

  Host add(String name) {
    return add(name, "http");
  }

  Host add(String name, String scheme) {
    int port = EtcdServer.freePortPair();
    String start = scheme + "://127.0.0.1:";
    return add(new Host(name, start + port, start + (port + 1)));
  }

  Host add(Host host) {
    hosts.add(host);
    return host;
  }

  /** Starts hosts that all become voters. The first has no seed, and is the seed of the others. */
  List<Host> form(String... names) throws IOException {
    List<Host> formed = new ArrayList<>();
    for (String name : names) {
      Host host =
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
    for (Host host : hosts) {
      host.site.close();
    }
  }
}
