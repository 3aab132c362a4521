package dev.tend.engine.schedule;

/**
 * One opening of a resource's watch. Whatever a watch reports after it has been ended is dropped.
 */
public final class Watch {
  final Node node;

  Watch(Node node) {
    this.node = node;
  }
}
