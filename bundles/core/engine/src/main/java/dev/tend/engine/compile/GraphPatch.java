package dev.tend.engine.compile;

import dev.tend.api.graph.ResourceId;
import java.util.List;

/**
 * A change to a few collected resources of the graph in force. Apply the removals first.
 *
 * @param removed resources that nothing comes after
 * @param put new steps; each takes over the edges of the resource that has its id, if there is one
 * @param edges the edges into the added resources, which have no outgoing ones
 * @param added those of the put resources that are new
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
