package dev.tend.engine.undo;

import dev.tend.api.graph.Declaration;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Value;
import dev.tend.api.kind.Backup;
import dev.tend.api.kind.Change;
import dev.tend.engine.secret.RecordedFields;
import dev.tend.engine.spi.UndoRecord;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Works out what a change adds to the prior state in an undo record. */
public final class UndoTraces {
  private UndoTraces() {}

  /**
   * What the record holds once the change is made. A repair adds no prior state: what it finds is
   * drift, and must not come back.
   */
  public static UndoRecord.Trace after(
      Change change, @Nullable UndoRecord record, Declaration applied) {
    UndoRecord.Trace before =
        (record == null ? Optional.<UndoRecord.Trace>empty() : record.trace())
            .orElse(new UndoRecord.Trace(Value.Mapping.EMPTY, Value.Mapping.EMPTY));
    Value.Mapping prior =
        isRepair(change, record, applied) ? before.prior() : merged(before.prior(), change.prior());
    return new UndoRecord.Trace(
        merged(prior, change.priorOfParts()), merged(change.left(), before.left()));
  }

  /** Whether the change leaves nothing that must be undone, beyond what the record holds. */
  public static boolean addsNothing(
      Change change, @Nullable UndoRecord record, Declaration applied) {
    return record != null
        && record.trace().isEmpty()
        && isRepair(change, record, applied)
        && change.priorOfParts().entries().isEmpty();
  }

  private static boolean isRepair(Change change, @Nullable UndoRecord record, Declaration applied) {
    return record != null
        && !change.isAlways()
        && RecordedFields.areEqual(record.declared().fields(), applied.fields());
  }

  /** The change's backups that belong to keys which are new in the prior state. */
  public static List<Backup> newBackups(
      Change change, @Nullable UndoRecord before, UndoRecord.Trace now) {
    Set<String> keys = keysOf(now.prior());
    if (before != null && before.trace().isPresent()) {
      keys.removeAll(keysOf(before.trace().get().prior()));
    }
    return change.backups().stream().filter(backup -> keys.contains(backup.name())).toList();
  }

  private static Set<String> keysOf(Value.Mapping map) {
    return map.entries().stream()
        .map(Value.Entry::key)
        .collect(Collectors.toCollection(HashSet::new));
  }

  /** Merges two maps. Where both have a key, the first wins. */
  public static Value.Mapping merged(Value.Mapping first, Value.Mapping second) {
    if (second.entries().isEmpty()) {
      return first;
    }
    Map<String, Value.Entry> entries = new LinkedHashMap<>();
    first.entries().forEach(entry -> entries.put(entry.key(), entry));
    second.entries().forEach(entry -> entries.putIfAbsent(entry.key(), entry));
    return new Value.Mapping(List.copyOf(entries.values()), Place.NOWHERE);
  }
}
