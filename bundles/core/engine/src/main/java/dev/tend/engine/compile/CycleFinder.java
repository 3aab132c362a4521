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

/** What is done about a graph that has cycles. None of the algorithms used here recurses. */
final class CycleFinder {
  private CycleFinder() {}

  /** One problem for each knot of written edges, naming every resource in it. */
  static List<Problem> explicitCycles(Graph<Step, StepEdge> graph) {
    return cyclicComponents(subgraph(graph, link -> !link.auto())).stream()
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

  /** Removes each auto-edge that closes a cycle, and says so. The written edges must have none. */
  static List<Problem> dropAutoEdges(Graph<Step, StepEdge> graph) {
    List<Problem> notes = new ArrayList<>();
    for (Graph<Step, StepEdge> component : cyclicComponents(graph)) {
      Graph<Step, StepEdge> written = subgraph(component, link -> !link.auto());
      Graph<Step, StepEdge> acyclic = new DirectedAcyclicGraph<>(null, null, false);
      StepGraph.sorted(written).forEach(acyclic::addVertex);
      written.edgeSet().forEach(link -> acyclic.addEdge(link.from(), link.to(), link));
      for (StepEdge link : component.edgeSet()) {
        if (link.auto() && !tryToAdd(acyclic, link)) {
          graph.removeEdge(link);
          if (link.suggested) {
            continue;
          }
          notes.add(
              new Problem(
                  link.place(),
                  "the automatic edge %s -> %s is left out, because it would close a cycle"
                      .formatted(link.from().id(), link.to().id())));
        }
      }
    }
    return notes;
  }

  private static boolean tryToAdd(Graph<Step, StepEdge> acyclic, StepEdge link) {
    try {
      return acyclic.addEdge(link.from(), link.to(), link);
    } catch (IllegalArgumentException closesCycle) {
      return false;
    }
  }

  /** The strongly connected parts that hold an edge, each with its edges in the order given. */
  private static List<Graph<Step, StepEdge>> cyclicComponents(Graph<Step, StepEdge> graph) {
    Map<Step, Integer> partOf = new HashMap<>();
    List<Set<Step>> parts =
        new KosarajuStrongConnectivityInspector<>(graph).stronglyConnectedSets();
    for (int i = 0; i < parts.size(); i++) {
      for (Step step : parts.get(i)) {
        partOf.put(step, i);
      }
    }
    Map<Integer, Graph<Step, StepEdge>> components = new LinkedHashMap<>();
    for (StepEdge link : graph.edgeSet()) {
      Integer part = Objects.requireNonNull(partOf.get(link.from()));
      if (part.equals(partOf.get(link.to()))) {
        Graph<Step, StepEdge> component =
            components.computeIfAbsent(part, _ -> StepGraph.emptyGraph());
        component.addVertex(link.from());
        component.addVertex(link.to());
        component.addEdge(link.from(), link.to(), link);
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
        .forEach(link -> part.addEdge(link.from(), link.to(), link));
    return part;
  }
}
