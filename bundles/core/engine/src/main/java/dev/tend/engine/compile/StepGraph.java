package dev.tend.engine.compile;

import dev.tend.api.graph.Edge;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Problem;
import dev.tend.engine.bind.InstalledKind;
import java.util.ArrayList;
import java.util.List;
import org.jgrapht.Graph;
import org.jgrapht.graph.DefaultDirectedGraph;
import org.jgrapht.traverse.NotDirectedAcyclicGraphException;
import org.jgrapht.traverse.TopologicalOrderIterator;

/** The edges of a graph that is being compiled, and the order that they allow. */
public final class StepGraph {
  private final Graph<Step, StepEdge> graph = emptyGraph();

  static Graph<Step, StepEdge> emptyGraph() {
    return new DefaultDirectedGraph<>(null, null, false);
  }

  public void add(Step step) {
    graph.addVertex(step);
  }

  /**
   * Adds to the link between two steps, made if need be. Add written edges first: they outrank
   * auto-edges.
   */
  void addEdge(Step from, Step to, Edge.Type type, boolean auto, Place place) {
    StepEdge link = graph.getEdge(from, to);
    if (link == null) {
      link = new StepEdge(from, to, auto, place);
      graph.addEdge(from, to, link);
    }
    InstalledKind<?> kind = from.kind();
    if (type == Edge.Type.NOTIFY
        || (type == Edge.Type.PLAIN && kind != null && kind.notifiesByDefault())) {
      link.alsoNotify();
    }
  }

  /** Where auto-edges would close a cycle, {@link #sort} leaves out the one that was added last. */
  public void addAutoEdge(Step from, Step to, boolean notifies) {
    addEdge(from, to, notifies ? Edge.Type.NOTIFY : Edge.Type.ORDER, true, Place.NOWHERE);
  }

  /** Adds an auto-edge that gives way in silence, unless the steps are linked already. */
  void suggestEdge(Step from, Step to) {
    if (!graph.containsEdge(from, to) && !graph.containsEdge(to, from)) {
      StepEdge link = new StepEdge(from, to, true, to.declared().place());
      link.suggested = true;
      graph.addEdge(from, to, link);
    }
  }

  List<StepEdge> edges() {
    return List.copyOf(graph.edgeSet());
  }

  /**
   * Sorts the steps. A written cycle is a problem; an auto-edge that closes one goes, with a note.
   */
  List<Step> sort(List<Problem> problems, List<Problem> notes) {
    try {
      return sorted(graph);
    } catch (NotDirectedAcyclicGraphException cyclic) {
      List<Problem> cycles = CycleFinder.explicitCycles(graph);
      if (!cycles.isEmpty()) {
        problems.addAll(cycles);
        return List.of();
      }
      notes.addAll(CycleFinder.dropAutoEdges(graph));
      return sorted(graph);
    }
  }

  static List<Step> sorted(Graph<Step, StepEdge> graph) {
    List<Step> order = new ArrayList<>(graph.vertexSet().size());
    for (var steps = new TopologicalOrderIterator<>(graph); steps.hasNext(); ) {
      order.add(steps.next());
    }
    return order;
  }
}
