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
final class Cycles {
  private Cycles() {}

  /** One problem for each knot of written edges, naming every resource in it. */
  static List<Problem> written(Graph<Step, Link> graph) {
    return knots(subgraph(graph, link -> !link.auto())).stream().map(Cycles::describe).toList();
  }

  private static Problem describe(Graph<Step, Link> knot) {
    Link first = knot.edgeSet().iterator().next();
    List<Step> cycle = new ArrayList<>(List.of(first.from()));
    cycle.addAll(BFSShortestPath.findPathBetween(knot, first.to(), first.from()).getVertexList());
    Set<Step> others = new LinkedHashSet<>(knot.vertexSet());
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
  static List<Problem> dropAutoEdges(Graph<Step, Link> graph) {
    List<Problem> notes = new ArrayList<>();
    for (Graph<Step, Link> knot : knots(graph)) {
      Graph<Step, Link> written = subgraph(knot, link -> !link.auto());
      Graph<Step, Link> acyclic = new DirectedAcyclicGraph<>(null, null, false);
      Ordering.sorted(written).forEach(acyclic::addVertex);
      written.edgeSet().forEach(link -> acyclic.addEdge(link.from(), link.to(), link));
      for (Link link : knot.edgeSet()) {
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

  private static boolean tryToAdd(Graph<Step, Link> acyclic, Link link) {
    try {
      return acyclic.addEdge(link.from(), link.to(), link);
    } catch (IllegalArgumentException closesCycle) {
      return false;
    }
  }

  /** The strongly connected parts that hold an edge, each with its edges in the order given. */
  private static List<Graph<Step, Link>> knots(Graph<Step, Link> graph) {
    Map<Step, Integer> partOf = new HashMap<>();
    List<Set<Step>> parts =
        new KosarajuStrongConnectivityInspector<>(graph).stronglyConnectedSets();
    for (int i = 0; i < parts.size(); i++) {
      for (Step step : parts.get(i)) {
        partOf.put(step, i);
      }
    }
    Map<Integer, Graph<Step, Link>> knots = new LinkedHashMap<>();
    for (Link link : graph.edgeSet()) {
      Integer part = Objects.requireNonNull(partOf.get(link.from()));
      if (part.equals(partOf.get(link.to()))) {
        Graph<Step, Link> knot = knots.computeIfAbsent(part, _ -> Ordering.emptyGraph());
        knot.addVertex(link.from());
        knot.addVertex(link.to());
        knot.addEdge(link.from(), link.to(), link);
      }
    }
    return List.copyOf(knots.values());
  }

  private static Graph<Step, Link> subgraph(Graph<Step, Link> graph, Predicate<Link> keep) {
    Graph<Step, Link> part = Ordering.emptyGraph();
    graph.vertexSet().forEach(part::addVertex);
    graph.edgeSet().stream()
        .filter(keep)
        .forEach(link -> part.addEdge(link.from(), link.to(), link));
    return part;
  }
}
