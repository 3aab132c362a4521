package dev.tend.itests.harness;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Hosts that share a real etcd, which none of them runs. Hold it in an {@code @AutoClose} field.
 */
public final class EtcdFleet implements AutoCloseable {
  private final TestSite operator = new TestSite();
  private final List<TestSite> sites = new ArrayList<>();
  private final EtcdServer etcd = new EtcdServer();
  private final String clientUrl = etcd.url().toString();

  public EtcdFleet startEtcd() throws IOException {
    etcd.start();
    return this;
  }

  public void killEtcd() {
    etcd.kill();
  }

  /** The flags with which a host of this name joins. */
  public String[] as(String host, String... more) {
    List<String> flags = new ArrayList<>(List.of("--hostname", host, "--no-server"));
    flags.addAll(List.of("--seeds", clientUrl, "--allow-plaintext"));
    flags.addAll(List.of(more));
    return flags.toArray(String[]::new);
  }

  /** A site that ends before the etcd does. */
  public TestSite site() {
    sites.add(new TestSite());
    return sites.getLast();
  }

  /** Runs {@code tend world} where no Tend is running. */
  public TendResult world(String... words) throws IOException {
    return operator
        .tend("world")
        .with(words)
        .with("--seeds", clientUrl, "--allow-plaintext")
        .finish();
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
    TendCommand launch = operator.tend("--endpoints", clientUrl).with(words).program("etcdctl");
    return launch.withoutPrefixFlag().finish().succeeded().out();
  }

  @Override
  public void close() throws IOException {
    try (operator;
        etcd) {
      for (TestSite site : sites) {
        site.close();
      }
    }
  }
}
