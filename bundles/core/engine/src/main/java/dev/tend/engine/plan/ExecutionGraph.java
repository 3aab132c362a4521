package dev.tend.engine.plan;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;

/** The tasks of a plan. Each waits only for earlier ones, so there can be no cycle. */
public record ExecutionGraph(List<Node> nodes) {
  /**
   * One task. Nodes are known by their indexes.
   *
   * @param refreshedBy those of the nodes that it comes after whose changes refresh it
   */
  public record Node(ExecutionTask task, Set<Integer> after, Set<Integer> refreshedBy) {}

  /** Only appends nodes. {@link ExecutionPlanner} decides which ones are needed. */
  static final class Builder {
    private final List<Node> nodes = new ArrayList<>();

    int append(ExecutionTask task, Collection<Integer> after, Collection<Integer> refreshedBy) {
      after.forEach(earlier -> Objects.checkIndex(earlier, nodes.size()));
      nodes.add(new Node(task, new TreeSet<>(after), Set.copyOf(refreshedBy)));
      return nodes.size() - 1;
    }

    ExecutionGraph build() {
      return new ExecutionGraph(List.copyOf(nodes));
    }
  }
}
