package dev.tend.engine.plan;

import dev.tend.api.graph.ResourceId;
import dev.tend.api.graph.Value;
import dev.tend.api.kind.Provider;
import dev.tend.engine.compile.Step;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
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
  public record Node(Task task, Set<Integer> after, Set<Integer> refreshedBy) {}

  /** What one node of an execution graph does. */
  public sealed interface Task {
    /** Checks a resource and makes its change, or its removal. */
    record Apply(Step step) implements Task {}

    /** Stands for an unchanged resource, whose outputs another reads. */
    record PriorState(ResourceId id, Map<String, Value> outputs) implements Task {}

    /** Does nothing, and only passes order on in place of resources that are left out. */
    record Wait() implements Task {}

    /** From here on, the provider's session stays open once a resource has used it. */
    record Open(Provider<?> provider) implements Task {}

    record Close(Provider<?> provider) implements Task {}
  }

  /** Only appends nodes. {@link ExecutionPlanner} decides which ones are needed. */
  static final class Builder {
    private final List<Node> nodes = new ArrayList<>();

    int append(Task task, Collection<Integer> after, Collection<Integer> refreshedBy) {
      after.forEach(earlier -> Objects.checkIndex(earlier, nodes.size()));
      nodes.add(new Node(task, new TreeSet<>(after), Set.copyOf(refreshedBy)));
      return nodes.size() - 1;
    }

    ExecutionGraph build() {
      return new ExecutionGraph(List.copyOf(nodes));
    }
  }
}
