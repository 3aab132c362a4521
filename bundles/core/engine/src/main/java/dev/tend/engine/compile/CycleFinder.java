package dev.tend.engine.compile;

import static java.util.stream.Collectors.joining;

import dev.tend.api.graph.Problem;
import dev.tend.api.graph.RoleUse;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jgrapht.Graph;
import org.jgrapht.alg.connectivity.KosarajuStrongConnectivityInspector;
import org.jgrapht.alg.shortestpath.BFSShortestPath;
import org.jgrapht.graph.DirectedAcyclicGraph;
import org.jgrapht.graph.MaskSubgraph;

/** Reports or breaks the cycles of a graph. None of the algorithms used here recurses. */
final class CycleFinder {
  /** A cycle through a role may run through all its resources, so only some are named. */
  private static final int MOST_NAMED_IN_ROLES = 10;

  private CycleFinder() {}

  /** One problem for each strongly connected set of explicit edges, naming every resource in it. */
  static List<Problem> explicitCycles(Graph<Step, StepEdge> graph) {
    return cyclicComponents(explicitPartOf(graph)).stream().map(CycleFinder::describe).toList();
  }

  private static Problem describe(Graph<Step, StepEdge> component) {
    StepEdge first = component.edgeSet().iterator().next();
    List<Step> cycle = new ArrayList<>(List.of(first.from()));
    cycle.addAll(
        BFSShortestPath.findPathBetween(component, first.to(), first.from()).getVertexList());
    Set<Step> others = new LinkedHashSet<>(component.vertexSet());
    cycle.forEach(others::remove);
    Optional<RoleUse> use =
        cycle.stream().flatMap(step -> step.declared().use().stream()).findFirst();
    boolean inRoles = use.isPresent() || cycle.stream().anyMatch(Step::isBarrier);
    List<Step> named =
        others.stream().limit(inRoles ? MOST_NAMED_IN_ROLES : others.size()).toList();
    String rest = named.size() < others.size() ? " and others" : "";
    String more =
        named.isEmpty() ? "" : " (more cycles run through " + names(named, ", ") + rest + ")";
    return new Problem(
        first.place(),
        "these resources wait for each other in a cycle: %s%s; remove one of these edges"
            .formatted(names(cycle, " -> "), more),
        use);
  }

  private static String names(Collection<Step> steps, String separator) {
    return steps.stream().map(CycleFinder::nameOf).collect(joining(separator));
  }

  private static String nameOf(Step step) {
    Optional<RoleUse> use = step.isBarrier() ? Optional.empty() : step.declared().use();
    return step.id() + use.map(it -> " in " + it).orElse("");
  }

  /**
   * Removes each auto-edge that closes a cycle, the later ones first. The explicit edges must form
   * none.
   */
  static void dropAutoEdges(Graph<Step, StepEdge> graph, List<Problem> notes) {
    YieldingEdges yielding = null;
    for (Graph<Step, StepEdge> component : cyclicComponents(graph)) {
      Graph<Step, StepEdge> kept = StepGraph.emptyGraph();
      component.vertexSet().forEach(kept::addVertex);
      List<StepEdge> earlier = new ArrayList<>();
      List<StepEdge> yields = new ArrayList<>();
      List<StepEdge> later = new ArrayList<>();
      for (StepEdge edge : component.edgeSet()) {
        if (!edge.auto()) {
          kept.addEdge(edge.from(), edge.to(), edge);
        } else if (edge.yields()) {
          yields.add(edge);
        } else {
          (yields.isEmpty() ? earlier : later).add(edge);
        }
      }
      keepOrDrop(earlier, kept, graph, notes);
      if (!yields.isEmpty()) {
        yielding = yielding == null ? new YieldingEdges(graph) : yielding;
        yielding.keepWhatFits(yields, kept);
      }
      keepOrDrop(later, kept, graph, notes);
    }
    if (yielding != null) {
      yielding.bypassTheRest();
    }
  }

  /** Adds each edge to those that are kept, or removes it from the graph if it closes a cycle. */
  private static void keepOrDrop(
      List<StepEdge> edges,
      Graph<Step, StepEdge> kept,
      Graph<Step, StepEdge> graph,
      List<Problem> notes) {
    if (edges.isEmpty()) {
      return;
    }
    Graph<Step, StepEdge> acyclic = new DirectedAcyclicGraph<>(null, null, false);
    StepGraph.sorted(kept).forEach(acyclic::addVertex);
    kept.edgeSet().forEach(edge -> acyclic.addEdge(edge.from(), edge.to(), edge));
    for (StepEdge edge : edges) {
      if (tryToAdd(acyclic, edge)) {
        kept.addEdge(edge.from(), edge.to(), edge);
        continue;
      }
      graph.removeEdge(edge);
      if (!edge.isGuessed()) {
        String name = "the automatic edge " + edge.from().id() + " -> " + edge.to().id();
        notes.add(new Problem(edge.place(), name + " is left out, because it would close a cycle"));
      }
    }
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

  private static Graph<Step, StepEdge> explicitPartOf(Graph<Step, StepEdge> graph) {
    return new MaskSubgraph<>(graph, _ -> false, StepEdge::auto);
  }
}
