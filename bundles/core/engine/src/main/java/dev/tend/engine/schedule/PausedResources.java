package dev.tend.engine.schedule;

import dev.tend.api.graph.ResourceId;
import java.util.Set;

/** The resources that an operator has paused. */
public record PausedResources(boolean all, Set<ResourceId> some) {
  static final PausedResources NONE = new PausedResources(false, Set.of());

  boolean contains(ResourceId id) {
    return all || some.contains(id);
  }
}
