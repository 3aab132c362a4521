package dev.tend.engine.compile;

import dev.tend.api.graph.ResourceId;
import org.jspecify.annotations.Nullable;

/**
 * Tells the steps of a graph apart. A resource's id cannot do that: when a file gets a new path,
 * the graph holds both the resource and the undo of the old path under one id.
 */
public sealed interface StepKey {
  static StepKey of(ResourceId id) {
    return new Declared(id);
  }

  /** A resource that the graph declares or collects. */
  record Declared(ResourceId id) implements StepKey {
    // Written out because the generated methods are linked on first use, which slows start-up.
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Declared that && id.equals(that.id);
    }

    @Override
    public int hashCode() {
      return id.hashCode();
    }
  }

  /** The undo of the ledger's record with this number. */
  record Undo(long recordNumber) implements StepKey {}

  /** The node of an execution graph with this index, if it belongs to no resource. */
  record PlanNode(int index) implements StepKey {}
}
