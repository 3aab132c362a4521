package dev.tend.engine.compile;

import dev.tend.api.graph.ResourceId;
import java.util.List;

/**
 * A change to a few collected resources of the graph in force. Apply the removals first.
 *
 * @param removed nothing comes after these
 * @param put each takes the place and the edges of the resource that has its id, if there is one
 * @param edges the edges into those that are new, out of which there are none
 * @param added which of those that are put are new
 */
public record GraphPatch(
    List<ResourceId> removed, List<Step> put, List<StepEdge> edges, List<ResourceId> added) {
  /** Whether the graph declares other UIDs than before. */
  public boolean changesUids() {
    return !removed.isEmpty() || !added.isEmpty();
  }

  public boolean isEmpty() {
    return removed.isEmpty() && put.isEmpty();
  }
}
