package dev.tend.engine.schedule;

import dev.tend.api.graph.ResourceId;
import java.util.Set;

/** The resources that an operator has paused. */
public record Holds(boolean all, Set<ResourceId> some) {
  static final Holds NONE = new Holds(false, Set.of());

  boolean cover(ResourceId id) {
    return all || some.contains(id);
  }
}
