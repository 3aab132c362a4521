package dev.tend.engine.schedule;

import dev.tend.api.graph.ResourceId;

/** One opening of a resource's watch. Whatever it reports after it has ended is dropped. */
public final class WatchHandle {
  final ResourceNode node;
  private final ResourceId id;

  WatchHandle(ResourceNode node) {
    this.node = node;
    id = node.id();
  }

  public ResourceId id() {
    return id;
  }
}
