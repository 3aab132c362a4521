package dev.tend.engine.undo;

import dev.tend.api.graph.ResourceId;
import dev.tend.engine.compile.Step;
import dev.tend.engine.spi.GraphScope;
import java.util.List;
import java.util.Objects;

/** Says what a resource manages, so that a new name is the same thing and a new path is not. */
public final class UndoRecordKeys {
  private UndoRecordKeys() {}

  /** The step must be bound. This is a stored format. */
  public static String of(Step step, GraphScope scope) {
    if (step instanceof Step.Undo undo) {
      return undo.pending().memo().key();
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

  /** For a resource that has nothing else to be known by. */
  static String byName(ResourceId id, GraphScope scope) {
    return id.kind() + " named " + id.name() + "\0" + scope.graph();
  }
}
