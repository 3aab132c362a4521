package dev.tend.engine.undo;

import dev.tend.api.graph.Value;
import dev.tend.engine.bind.InstalledKind;
import dev.tend.engine.spi.UndoRecord;
import java.util.Optional;

/** Words the note that a thing stays although its resource has left the graph. */
public final class LeftoverNotes {
  private LeftoverNotes() {}

  /** The note for a resource that Tend never changed. Empty if nothing stays. */
  static Optional<String> ofUnchanged(UndoRecord record, InstalledKind<?> kind) {
    if (!kind.leavesState() || isAbsent(record, kind)) {
      return Optional.empty();
    }
    return Optional.of(
        howToRemove(kind)
            .map(how -> "it was there before Tend, so it stays; " + how)
            .orElse(
                "it was like this before Tend, so it stays; change it by hand if it should not"));
  }

  /**
   * The note for a thing, such as an account, whose undo only puts back its earlier fields. A
   * restored file gets none, since it is obvious that it stays.
   */
  public static Optional<String> ofRestored(UndoRecord record, InstalledKind<?> kind) {
    return record.owned().stream().allMatch(uid -> uid.parent().isPresent())
            || isAbsent(record, kind)
        ? Optional.empty()
        : howToRemove(kind).map(how -> "it stays after the undo; " + how);
  }

  private static Optional<String> howToRemove(InstalledKind<?> kind) {
    return kind.absentStates().stream()
        .findFirst()
        .map(state -> "to remove it, declare it with state: " + state);
  }

  private static boolean isAbsent(UndoRecord record, InstalledKind<?> kind) {
    return record.declared().fields().get("state").orElse(null) instanceof Value.Text state
        && kind.absentStates().contains(state.text());
  }
}
