package dev.tend.world.etcd;

import static dev.tend.world.etcd.TestEtcdServer.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.Signal;
import dev.tend.api.world.Store;
import dev.tend.world.etcd.client.EtcdClient;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;

/** A connection, with a copy of all keys that follows a watch whenever its signal has fired. */
final class WatchingClient implements Signal, AutoCloseable {
  final EtcdClient etcd;
  private final AtomicBoolean signalled = new AtomicBoolean();
  private final Store.Watch watch;
  private final Map<String, String> copy = new TreeMap<>();
  private String error = "";

  WatchingClient(URI... endpoints) throws Failure {
    etcd = connect(endpoints);
    watch = etcd.watch("/", this);
  }

  static EtcdClient connect(URI... endpoints) throws Failure {
    return new GrpcConnector().connect(List.of(endpoints), Optional.empty());
  }

  static void put(Store store, String key, String value) throws Failure, InterruptedException {
    assertThat(
            store.commit(List.of(), List.of(new Store.Put(key, Bytes.utf8(value), Store.NO_LEASE))))
        .isPresent();
  }

  void put(String key, String value) throws Failure, InterruptedException {
    put(etcd, key, value);
  }

  void awaitKeys(Map<String, String> wanted) {
    await()
        .untilAsserted(() -> {
          catchUp();
          assertThat(error).isEmpty();
          assertThat(copy).isEqualTo(wanted);
        });
  }

  void awaitError(String text) {
    await()
        .untilAsserted(() -> {
          catchUp();
          assertThat(error).contains(text);
        });
  }

  private void catchUp() throws InterruptedException {
    try {
      if (signalled.getAndSet(false)) {
        Store.Changes changes = watch.changes();
        error = "";
        copy.keySet().removeIf(key -> changes.whole() || changes.deleted().contains(key));
        changes.entries().forEach(entry -> copy.put(entry.key(), entry.value().lossyText()));
      }
    } catch (Failure e) {
      error = e.message();
    }
  }

  @Override
  public void changed() {
    signalled.set(true);
  }

  @Override
  public void lost() {}

  @Override
  public void degraded(String reason) {}

  @Override
  public void failed(Failure failure) {}

  @Override
  public void close() {
    etcd.close();
  }
}
