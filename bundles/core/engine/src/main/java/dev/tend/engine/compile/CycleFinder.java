package dev.tend.engine.compile;

import static java.util.stream.Collectors.joining;

import dev.tend.api.graph.Problem;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jgrapht.Graph;
import org.jgrapht.alg.connectivity.KosarajuStrongConnectivityInspector;
import org.jgrapht.alg.shortestpath.BFSShortestPath;
import org.jgrapht.graph.DirectedAcyclicGraph;

/** Reports or breaks the cycles of a graph. None of the algorithms used here recurses. */
final class CycleFinder {
  private CycleFinder() {}

  /** One problem for each strongly connected set of explicit edges, naming every resource in it. */
  static List<Problem> explicitCycles(Graph<Step, StepEdge> graph) {
    return cyclicComponents(subgraph(graph, edge -> !edge.auto())).stream()
        .map(CycleFinder::describe)
        .toList();
  }

  private static Problem describe(Graph<Step, StepEdge> component) {
    StepEdge first = component.edgeSet().iterator().next();
    List<Step> cycle = new ArrayList<>(List.of(first.from()));
    cycle.addAll(
        BFSShortestPath.findPathBetween(component, first.to(), first.from()).getVertexList());
    Set<Step> others = new LinkedHashSet<>(component.vertexSet());
    cycle.forEach(others::remove);
    return new Problem(
        first.place(),
        "these resources wait for each other in a cycle: "
            + names(cycle, " -> ")
            + (others.isEmpty()
                ? ""
                : " (more cycles run through " + names(List.copyOf(others), ", ") + ")")
            + "; remove one of these edges");
  }

  private static String names(List<Step> steps, String separator) {
    return steps.stream().map(step -> step.id().toString()).collect(joining(separator));
  }

  /**
   * Removes each auto-edge that closes a cycle, and returns notes. The explicit edges must have
   * none.
   */
  static List<Problem> dropAutoEdges(Graph<Step, StepEdge> graph) {
    List<Problem> notes = new ArrayList<>();
    for (Graph<Step, StepEdge> component : cyclicComponents(graph)) {
      Graph<Step, StepEdge> explicit = subgraph(component, edge -> !edge.auto());
      Graph<Step, StepEdge> acyclic = new DirectedAcyclicGraph<>(null, null, false);
      StepGraph.sorted(explicit).forEach(acyclic::addVertex);
      explicit.edgeSet().forEach(edge -> acyclic.addEdge(edge.from(), edge.to(), edge));
      for (StepEdge edge : component.edgeSet()) {
        if (edge.auto() && !tryToAdd(acyclic, edge)) {
          graph.removeEdge(edge);
          if (edge.isGuessed()) {
            continue;
          }
          notes.add(
              new Problem(
                  edge.place(),
                  "the automatic edge %s -> %s is left out, because it would close a cycle"
                      .formatted(edge.from().id(), edge.to().id())));
        }
      }
    }
    return notes;
  }

  private static boolean tryToAdd(Graph<Step, StepEdge> acyclic, StepEdge edge) {
    try {
      return acyclic.addEdge(edge.from(), edge.to(), edge);
    } catch (IllegalArgumentException closesCycle) {
      return false;
    }
  }

  /** The strongly connected parts that hold an edge, each with its edges in the order given. */
  private static List<Graph<Step, StepEdge>> cyclicComponents(Graph<Step, StepEdge> graph) {
    Map<Step, Integer> componentOf = new HashMap<>();
    List<Set<Step>> parts =
        new KosarajuStrongConnectivityInspector<>(graph).stronglyConnectedSets();
    for (int i = 0; i < parts.size(); i++) {
      for (Step step : parts.get(i)) {
        componentOf.put(step, i);
      }
    }
    Map<Integer, Graph<Step, StepEdge>> components = new LinkedHashMap<>();
    for (StepEdge edge : graph.edgeSet()) {
      Integer part = Objects.requireNonNull(componentOf.get(edge.from()));
      if (part.equals(componentOf.get(edge.to()))) {
        Graph<Step, StepEdge> component =
            components.computeIfAbsent(part, _ -> StepGraph.emptyGraph());
        component.addVertex(edge.from());
        component.addVertex(edge.to());
        component.addEdge(edge.from(), edge.to(), edge);
      }
    }
    return List.copyOf(components.values());
  }

  private static Graph<Step, StepEdge> subgraph(
      Graph<Step, StepEdge> graph, Predicate<StepEdge> keep) {
    Graph<Step, StepEdge> part = StepGraph.emptyGraph();
    graph.vertexSet().forEach(part::addVertex);
    graph.edgeSet().stream()
        .filter(keep)
        .forEach(edge -> part.addEdge(edge.from(), edge.to(), edge));
    return part;
  }
}
