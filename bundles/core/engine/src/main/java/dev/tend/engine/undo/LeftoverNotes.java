package dev.tend.engine.undo;

import dev.tend.api.graph.Value;
import dev.tend.engine.bind.InstalledKind;
import dev.tend.engine.spi.UndoRecord;
import java.util.Optional;

/** Tells the operator that a thing stays although its resource has left the graph. */
public final class LeftoverNotes {
  private LeftoverNotes() {}

  /** For a resource that Tend never changed. Empty if nothing stays. */
  static Optional<String> ofUnchanged(UndoRecord memo, InstalledKind<?> kind) {
    if (!kind.leavesState() || isAbsent(memo, kind)) {
      return Optional.empty();
    }
    return Optional.of(
        howToRemove(kind)
            .map(how -> "it was there before Tend, so it stays; " + how)
            .orElse(
                "it was like this before Tend, so it stays; change it by hand if it should not"));
  }

  /**
   * For a thing, such as an account, whose undo only puts back its earlier fields. That a restored
   * file stays needs no saying.
   */
  public static Optional<String> ofRestored(UndoRecord memo, InstalledKind<?> kind) {
    return memo.owned().stream().allMatch(uid -> uid.parent().isPresent()) || isAbsent(memo, kind)
        ? Optional.empty()
        : howToRemove(kind).map(how -> "it stays after the undo; " + how);
  }

  private static Optional<String> howToRemove(InstalledKind<?> kind) {
    return kind.absentStates().stream()
        .findFirst()
        .map(state -> "to remove it, declare it with state: " + state);
  }

  private static boolean isAbsent(UndoRecord memo, InstalledKind<?> kind) {
    return memo.declared().fields().get("state").orElse(null) instanceof Value.Text state
        && kind.absentStates().contains(state.text());
  }
}
