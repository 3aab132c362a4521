package dev.tend.itests.harness;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Hosts that share a real etcd, which none of them runs. Hold it in an {@code @AutoClose} field.
 */
public final class Fleet implements AutoCloseable {
  private final Site server = new Site();
  private final List<Site> sites = new ArrayList<>();
  private final String clientUrl;
  private final String peerUrl;
  private @Nullable Tend etcd;

  /** The etcd is not started yet. */
  public Fleet() {
    InetAddress loopback = InetAddress.getLoopbackAddress();
    try (ServerSocket client = new ServerSocket(0, 1, loopback);
        ServerSocket peer = new ServerSocket(0, 1, loopback)) {
      clientUrl = "http://127.0.0.1:" + client.getLocalPort();
      peerUrl = "http://127.0.0.1:" + peer.getLocalPort();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Fleet startEtcd() throws IOException {
    etcd =
        server
            .tend("--data-dir=data", "--heartbeat-interval=20", "--election-timeout=200")
            .with("--listen-client-urls=" + clientUrl, "--advertise-client-urls=" + clientUrl)
            .with("--listen-peer-urls=" + peerUrl, "--initial-advertise-peer-urls=" + peerUrl)
            .with("--initial-cluster=default=" + peerUrl)
            .program("etcd")
            .withoutPrefixFlag()
            .start()
            .awaitLog("ready to serve client requests");
    return this;
  }

  public void killEtcd() throws IOException {
    if (etcd != null) {
      etcd.signal("KILL").awaitExit();
    }
  }

  /** The flags with which a host of this name joins. */
  public String[] as(String host, String... more) {
    List<String> flags = new ArrayList<>(List.of("--hostname", host, "--no-server"));
    flags.addAll(List.of("--seeds", clientUrl));
    flags.addAll(List.of(more));
    return flags.toArray(String[]::new);
  }

  /** A site that ends before the etcd does. */
  public Site site() {
    sites.add(new Site());
    return sites.getLast();
  }

  /** Runs {@code tend world} where no Tend is running. */
  public Ending world(String... words) throws IOException {
    return server.tend("world").with(words).with("--seeds", clientUrl).finish();
  }

  /** Writes a key below {@code /tend/v1/}, as another program might. */
  public void put(String key, String value) throws IOException {
    etcdctl("put", "/tend/v1/" + key, value);
  }

  /** The keys below {@code /tend/v1/} that start so. */
  public List<String> keys(String start) throws IOException {
    String keys = etcdctl("get", "--prefix", "--keys-only", "/tend/v1/" + start);
    return keys.lines().filter(key -> !key.isEmpty()).toList();
  }

  private String etcdctl(String... words) throws IOException {
    Launch launch = server.tend("--endpoints", clientUrl).with(words).program("etcdctl");
    return launch.withoutPrefixFlag().finish().succeeded().out();
  }

  @Override
  public void close() throws IOException {
    try (server) {
      for (Site site : sites) {
        site.close();
      }
    }
  }
}
