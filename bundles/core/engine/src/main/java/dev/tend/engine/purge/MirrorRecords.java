package dev.tend.engine.purge;

import dev.tend.api.Failure;
import dev.tend.api.kind.Uid;
import dev.tend.engine.spi.EntryOrigin;
import dev.tend.engine.spi.Ledger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * The entries that the source of each mirror has supplied. The ledger has a copy, so that the next
 * process knows them too.
 */
final class MirrorRecords {
  private final Ledger ledger;
  private final Consumer<Ledger.Write> writer;
  private final Map<EntryOrigin, Set<Uid>> entries = new HashMap<>();
  private boolean opened;

  MirrorRecords(Ledger ledger, Consumer<Ledger.Write> writer) {
    this.ledger = ledger;
    this.writer = writer;
  }

  /** Reads the ledger, once. */
  void open() throws Failure {
    if (!opened) {
      entries.putAll(ledger.origins());
      opened = true;
    }
  }

  List<EntryOrigin> origins() {
    return List.copyOf(entries.keySet());
  }

  Set<Uid> from(EntryOrigin origin) {
    return Collections.unmodifiableSet(entries.getOrDefault(origin, Set.of()));
  }

  void add(EntryOrigin origin, Collection<Uid> uids) {
    Set<Uid> known = entries.computeIfAbsent(origin, _ -> new HashSet<>());
    List<Uid> added = new ArrayList<>();
    for (Uid uid : uids) {
      if (known.add(uid)) {
        added.add(uid);
      }
    }
    if (!added.isEmpty()) {
      writer.accept(new Ledger.AddOrigin(origin, added));
    }
  }

  void forget(EntryOrigin origin, Collection<Uid> uids) {
    if (!uids.isEmpty()) {
      List<Uid> gone = List.copyOf(uids);
      Set<Uid> known = entries.computeIfAbsent(origin, _ -> new HashSet<>());
      gone.forEach(known::remove);
      if (known.isEmpty()) {
        entries.remove(origin);
      }
      writer.accept(new Ledger.DropOrigin(origin, gone));
    }
  }
}
