package dev.tend.engine.record;

import dev.tend.api.Failure;
import dev.tend.engine.spi.Ledger;
import dev.tend.engine.spi.SecretMark;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Where resources have put secrets on this machine, in step with the ledger. For any thread. */
public final class SecretMarks {
  /** The write gives null once the ledger has the mark, or else what went wrong. */
  private record Saved(SecretMark mark, Future<@Nullable Failure> write) {
    boolean hasFailed() {
      return write.state() == Future.State.SUCCESS && write.resultNow() != null;
    }
  }

  private final LedgerAccess journal;

  /** By thing, and then by writer. */
  private final NavigableMap<String, Map<String, Saved>> marks = new TreeMap<>();

  private volatile String salt = "";

  SecretMarks(LedgerAccess journal) {
    this.journal = journal;
  }

  synchronized void load() throws Failure {
    for (SecretMark mark : journal.ledger.secretMarks()) {
      remember(mark, CompletableFuture.completedFuture(null));
    }
  }

  private void remember(SecretMark mark, Future<@Nullable Failure> write) {
    marks
        .computeIfAbsent(mark.target(), _ -> new TreeMap<>())
        .put(mark.writer(), new Saved(mark, write));
  }

  /** Reads the salt of every fingerprint in this ledger, which it creates if need be. */
  String loadSalt() throws Failure, InterruptedException {
    if (salt.isEmpty()) {
      BatchingWriter.await(journal.write(List.of()));
      salt = journal.ledger.identity();
    }
    return salt;
  }

  /** Empty until it has been loaded. */
  String salt() {
    return salt;
  }

  public synchronized boolean isEmpty() {
    return marks.isEmpty();
  }

  public synchronized List<SecretMark> on(Collection<String> targets) {
    List<SecretMark> found = new ArrayList<>();
    for (String target : targets) {
      marks.getOrDefault(target, Map.of()).values().forEach(saved -> found.add(saved.mark));
    }
    return found;
  }

  /** Everything that this writer has put a secret into. */
  synchronized List<String> targetsOf(String writer) {
    return marks.entrySet().stream()
        .filter(it -> it.getValue().containsKey(writer))
        .map(Map.Entry::getKey)
        .toList();
  }

  /** The marks on what lies below the path with this UID. */
  synchronized List<SecretMark> below(String folder) {
    return on(marks.subMap(folder + "/", folder + (char) ('/' + 1)).keySet());
  }

  synchronized Future<@Nullable Failure> put(SecretMark mark) {
    Saved saved = marks.getOrDefault(mark.target(), Map.of()).get(mark.writer());
    if (saved != null && saved.mark.equals(mark) && !saved.hasFailed()) {
      return saved.write;
    }
    Future<@Nullable Failure> write = journal.write(new Ledger.PutMark(mark));
    remember(mark, write);
    return write;
  }

  synchronized void clear(String target) {
    for (SecretMark mark : on(List.of(target))) {
      var _ = journal.write(new Ledger.DropMark(target, mark.writer()));
    }
    marks.remove(target);
  }
}
