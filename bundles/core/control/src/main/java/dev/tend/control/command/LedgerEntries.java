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
 * @param copies the contents saved with the undo records, then those saved with the events
 */
record LedgerEntries(
    List<UndoRecord> undoRecords, List<ChangeHistory.Event> events, List<SavedContent> copies) {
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
    List<UndoRecord> undoRecords =
        ledger.undoRecords().stream().filter(record -> record.id().equals(id)).toList();
    List<ChangeHistory.Event> events = ledger.history().eventsOf(id);
    List<SavedContent> copies = new ArrayList<>();
    for (UndoRecord record : undoRecords) {
      for (Value.Entry prior :
          record.trace().map(UndoRecord.Trace::prior).orElse(Value.Mapping.EMPTY).entries()) {
        var backup = ledger.backup(record.number(), prior.key());
        backup.ifPresent(
            it -> copies.add(new SavedContent(ownerOf(record), prior.key(), () -> it)));
      }
    }
    for (ChangeHistory.Event event : events) {
      for (Backup backup : ledger.history().backupsOf(event.number())) {
        copies.add(new SavedContent(ownerOf(event), backup.name(), backup.source()));
      }
    }
    return new LedgerEntries(undoRecords, events, copies);
  }

  static String ownerOf(UndoRecord record) {
    return "undo-" + record.number();
  }

  static String ownerOf(ChangeHistory.Event event) {
    return Long.toString(event.number());
  }

  boolean isEmpty() {
    return undoRecords.isEmpty() && events.isEmpty();
  }

  List<String> keysOf(String owner) {
    return copies.stream().filter(copy -> copy.owner.equals(owner)).map(SavedContent::key).toList();
  }

  /** Finds one content by its key, or all of a change by its number or by {@code last}. */
  List<SavedContent> find(String key) {
    String owner = key.equals("last") && !copies.isEmpty() ? copies.getLast().owner : key;
    return copies.stream()
        .filter(copy -> copy.owner.equals(owner) || copy.key().equals(key))
        .toList();
  }
}
