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

/** Where resources have put secrets on this machine, in step with the ledger. For any thread. */
public final class SecretMarks {
  private record Saved(SecretMark mark, PendingWrite write) {}

  private final LedgerAccess ledger;

  /** By target, and then by writer. */
  private final NavigableMap<String, Map<String, Saved>> marks = new TreeMap<>();

  private volatile String salt = "";

  SecretMarks(LedgerAccess ledger) {
    this.ledger = ledger;
  }

  synchronized void load() throws Failure {
    for (SecretMark mark : ledger.reader().secretMarks()) {
      remember(mark, PendingWrite.DONE);
    }
  }

  private void remember(SecretMark mark, PendingWrite write) {
    marks
        .computeIfAbsent(mark.target(), _ -> new TreeMap<>())
        .put(mark.writer(), new Saved(mark, write));
  }

  /** Reads the salt of all fingerprints in this ledger. It creates the ledger if need be. */
  String loadSalt() throws Failure, InterruptedException {
    if (salt.isEmpty()) {
      ledger.write(List.of()).await();
      salt = ledger.reader().identity();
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

  synchronized PendingWrite put(SecretMark mark) {
    Saved saved = marks.getOrDefault(mark.target(), Map.of()).get(mark.writer());
    if (saved != null && saved.mark.equals(mark) && !saved.write.hasFailed()) {
      return saved.write;
    }
    PendingWrite write = ledger.write(new Ledger.PutMark(mark));
    remember(mark, write);
    return write;
  }

  synchronized void clear(String target) {
    for (SecretMark mark : on(List.of(target))) {
      ledger.write(new Ledger.DropMark(target, mark.writer()));
    }
    marks.remove(target);
  }
}
