package dev.tend.engine.compile;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jgrapht.Graph;
import org.jgrapht.graph.DirectedAcyclicGraph;

/**
 * Keeps as much as it can of the order and the refreshes that a resource has lost, when its edge
 * with a role's barrier was left out of a cycle.
 */
final class BarrierBypass {
  /** A step beyond the barrier, and whether every edge on the way there notifies. */
  private record Reached(Step step, boolean notifies) {}

  private final Graph<Step, StepEdge> graph;
  private final Graph<Step, StepEdge> acyclic = new DirectedAcyclicGraph<>(null, null, false);

  private BarrierBypass(Graph<Step, StepEdge> graph) {
    this.graph = graph;
    StepGraph.sorted(graph).forEach(acyclic::addVertex);
    graph.edgeSet().forEach(edge -> acyclic.addEdge(edge.from(), edge.to(), edge));
  }

  /** The graph must have no cycle, and so no longer has the edges that yielded. */
  static void addFor(List<StepEdge> yielded, Graph<Step, StepEdge> graph) {
    yielded.forEach(new BarrierBypass(graph)::bypass);
  }

  private void bypass(StepEdge lost) {
    boolean forward = lost.to().isBarrier();
    Step resource = forward ? lost.from() : lost.to();
    Deque<Reached> open = new ArrayDeque<>();
    open.add(new Reached(forward ? lost.to() : lost.from(), lost.notifies()));
    Set<Reached> seen = new HashSet<>();
    for (Reached at = open.poll(); at != null; at = open.poll()) {
      var edges = forward ? graph.outgoingEdgesOf(at.step()) : graph.incomingEdgesOf(at.step());
      for (StepEdge edge : List.copyOf(edges)) {
        Step other = forward ? edge.to() : edge.from();
        Reached next = new Reached(other, at.notifies() && edge.notifies());
        // A resource that an earlier role has too must not be put behind the rest of that role,
        // unless they are to refresh it.
        if (seen.add(next)
            && !join(forward ? resource : other, forward ? other : resource, next.notifies(), lost)
            && other.isBarrier()
            && (forward || next.notifies())) {
          open.add(next);
        }
      }
    }
  }

  /** Returns false if the edge would close a cycle. */
  private boolean join(Step from, Step to, boolean notifies, StepEdge lost) {
    StepEdge edge = graph.getEdge(from, to);
    if (edge == null) {
      edge = new StepEdge(from, to, StepEdge.Source.YIELDING, lost.place());
      if (!CycleFinder.tryToAdd(acyclic, edge)) {
        return false;
      }
      graph.addEdge(from, to, edge);
    }
    if (notifies) {
      edge.alsoNotify();
    }
    return true;
  }
}
