package dev.tend.testkit;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tend.api.Failure;
import dev.tend.api.Signal;
import dev.tend.api.world.Store;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Keeps a copy of a prefix from a watch, which it reads only when the signal has fired. */
final class WatchedStoreCopy implements Signal, AutoCloseable {
  private final EventQueue<Boolean> signals;
  private final Store.Watch watch;
  private final Map<String, String> copy = new TreeMap<>();
  private long revision;

  WatchedStoreCopy(Store store, String prefix, Duration patience)
      throws Failure, InterruptedException {
    signals = new EventQueue<>(patience);
    watch = store.watch(prefix, this);
    assertTrue(readChanges().whole(), "the first answer of a watch must be whole");
  }

  Map<String, String> copy() {
    return copy;
  }

  long revision() {
    return revision;
  }

  Store.Changes readChanges() throws Failure, InterruptedException {
    Store.Changes changes = watch.changes();
    assertTrue(changes.revision() >= revision, "the revision of a watch went back");
    revision = changes.revision();
    if (changes.whole()) {
      copy.clear();
    }
    copy.keySet().removeAll(changes.deleted());
    for (Store.Entry entry : changes.entries()) {
      assertFalse(changes.deleted().contains(entry.key()), entry.key() + " is both there and gone");
      copy.put(entry.key(), entry.value().lossyText());
    }
    return changes;
  }

  /** Takes changes until the copy is as wanted, and gives the last of them. */
  Store.Changes await(Predicate<Map<String, String>> wanted) throws Failure, InterruptedException {
    while (true) {
      var _ = signals.await(_ -> true, "the watch gave no signal");
      Store.Changes changes = readChanges();
      if (wanted.test(copy)) {
        return changes;
      }
    }
  }

  @Override
  public void changed() {
    signals.add(true);
  }

  @Override
  public void lost() {
    changed();
  }

  @Override
  public void degraded(String reason) {
    changed();
  }

  @Override
  public void failed(Failure failure) {
    signals.end(failure.message());
  }

  @Override
  public void close() {
    watch.close();
  }
}
