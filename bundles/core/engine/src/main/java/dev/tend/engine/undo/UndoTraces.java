package dev.tend.engine.undo;

import dev.tend.api.graph.Declaration;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Value;
import dev.tend.api.kind.Backup;
import dev.tend.api.kind.Change;
import dev.tend.engine.secret.RecordedFields;
import dev.tend.engine.spi.UndoRecord;
import dev.tend.engine.spi.UndoRecord.Trace;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Works out what a change adds to the prior state in an undo record. */
public final class UndoTraces {
  private static final Trace NOTHING = new Trace(Value.Mapping.EMPTY, Value.Mapping.EMPTY);

  private UndoTraces() {}

  /**
   * What the record holds once the change is made. A repair adds no prior state: what it finds is
   * drift, and must not come back.
   */
  public static Trace after(Change change, @Nullable UndoRecord record, Declaration applied) {
    Trace before = traceOf(record);
    Value.Mapping prior =
        isRepair(change, record, applied) ? before.prior() : merged(before.prior(), change.prior());
    return new Trace(merged(prior, change.priorOfParts()), merged(change.left(), before.left()));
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
  public static List<Backup> newBackups(Change change, @Nullable UndoRecord before, Trace now) {
    Set<String> keys = new HashSet<>();
    now.prior().entries().forEach(entry -> keys.add(entry.key()));
    traceOf(before).prior().entries().forEach(entry -> keys.remove(entry.key()));
    return change.backups().stream().filter(backup -> keys.contains(backup.name())).toList();
  }

  private static Trace traceOf(@Nullable UndoRecord record) {
    return record == null ? NOTHING : record.trace().orElse(NOTHING);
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
