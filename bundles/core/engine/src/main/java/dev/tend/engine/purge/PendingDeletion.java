package dev.tend.engine.purge;

import dev.tend.api.graph.ResourceId;
import dev.tend.api.kind.Uid;

/**
 * An entry that a purge or a mirror would delete, and that counts as a removal.
 *
 * @param by the resource that would delete it
 * @param fromEmptySource whether that is a mirror whose source holds no file
 */
public record PendingDeletion(Uid entry, ResourceId by, boolean fromEmptySource) {
  /** The id under which {@code status} lists it among the held removals. */
  public ResourceId shown() {
    return new ResourceId(by.kind(), RealPaths.isPath(entry) ? entry.key() : entry.toString());
  }
}
