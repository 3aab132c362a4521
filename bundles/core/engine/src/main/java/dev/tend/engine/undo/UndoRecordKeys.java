package dev.tend.engine.undo;

import dev.tend.api.graph.ResourceId;
import dev.tend.engine.compile.Step;
import dev.tend.engine.spi.GraphScope;
import java.util.List;
import java.util.Objects;

/**
 * Makes the key of an undo record, which says what the resource manages. A renamed resource keeps
 * its key, and one with a new path gets another.
 */
public final class UndoRecordKeys {
  private UndoRecordKeys() {}

  /** The step must be bound, or an undo. Keys are stored, so their form must not change. */
  public static String of(Step step, GraphScope scope) {
    if (step instanceof Step.Undo undo) {
      return undo.pending().record().key();
    }
    String kind = step.id().kind();
    if (!step.uids().owned().isEmpty()) {
      return kind + " " + step.uids().owned().getFirst();
    }
    List<String> identity = Objects.requireNonNull(step.kind()).identityOf(step.declared());
    return identity.isEmpty()
        ? byName(step.id(), scope)
        : kind + " is " + String.join("\0", identity);
  }

  /** The key of a resource that owns no UID and has no identity fields. */
  static String byName(ResourceId id, GraphScope scope) {
    return id.kind() + " named " + id.name() + "\0" + scope.graph();
  }
}
