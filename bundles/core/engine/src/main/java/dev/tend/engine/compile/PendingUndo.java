package dev.tend.engine.compile;

import dev.tend.api.graph.ResourceId;
import dev.tend.engine.spi.UndoRecord;
import java.util.Set;

/**
 * A resource that has left the graph, and is to be undone.
 *
 * @param after the resources that must be in order first, by their names in the graph now
 * @param notifies those that are refreshed if it changes anything
 * @param enclosesDeclared whether the graph still declares something inside it
 */
public record PendingUndo(
    UndoRecord memo, Set<ResourceId> after, Set<ResourceId> notifies, boolean enclosesDeclared) {
  /** Its name for the scheduler, since its own may be in use. No graph can hold this one. */
  public static ResourceId idOf(UndoRecord memo) {
    return new ResourceId(memo.id().kind(), "\0removal " + memo.number());
  }
}
