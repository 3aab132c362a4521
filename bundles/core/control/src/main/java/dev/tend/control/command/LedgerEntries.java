package dev.tend.control.command;

import dev.tend.api.Failure;
import dev.tend.api.graph.ResourceId;
import dev.tend.api.graph.Value;
import dev.tend.api.kind.Backup;
import dev.tend.engine.spi.ChangeHistory;
import dev.tend.engine.spi.Ledger;
import dev.tend.engine.spi.UndoRecord;
import java.util.ArrayList;
import java.util.List;

/**
 * All that the ledger has on one resource.
 *
 * @param events oldest first
 * @param copies those of the records, then those of the events
 */
record LedgerEntries(
    List<UndoRecord> memos, List<ChangeHistory.Event> events, List<SavedContent> copies) {
  /**
   * Content that was overwritten, which can be read while the ledger is open.
   *
   * @param owner the event's number, or {@code undo-} and the record's
   */
  record SavedContent(String owner, String name, Backup.Source source) {
    String key() {
      return owner + ":" + name;
    }
  }

  static LedgerEntries of(Ledger ledger, ResourceId id) throws Failure {
    List<UndoRecord> memos =
        ledger.undoRecords().stream().filter(memo -> memo.id().equals(id)).toList();
    List<ChangeHistory.Event> events = ledger.history().eventsOf(id);
    List<SavedContent> copies = new ArrayList<>();
    for (UndoRecord memo : memos) {
      for (Value.Entry prior :
          memo.trace().map(UndoRecord.Trace::prior).orElse(Value.Mapping.EMPTY).entries()) {
        ledger
            .backup(memo.number(), prior.key())
            .ifPresent(
                content -> copies.add(new SavedContent(ownerOf(memo), prior.key(), () -> content)));
      }
    }
    for (ChangeHistory.Event event : events) {
      for (Backup backup : ledger.history().backupsOf(event.number())) {
        copies.add(new SavedContent(ownerOf(event), backup.name(), backup.source()));
      }
    }
    return new LedgerEntries(memos, events, copies);
  }

  static String ownerOf(UndoRecord memo) {
    return "undo-" + memo.number();
  }

  static String ownerOf(ChangeHistory.Event event) {
    return Long.toString(event.number());
  }

  boolean isEmpty() {
    return memos.isEmpty() && events.isEmpty();
  }

  List<String> keysOf(String owner) {
    return copies.stream().filter(copy -> copy.owner.equals(owner)).map(SavedContent::key).toList();
  }

  /** Takes a whole key, or for all the copies of one change its number or {@code last}. */
  List<SavedContent> find(String key) {
    String owner = key.equals("last") && !copies.isEmpty() ? copies.getLast().owner : key;
    return copies.stream()
        .filter(copy -> copy.owner.equals(owner) || copy.key().equals(key))
        .toList();
  }
}
