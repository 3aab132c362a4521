package dev.tend.engine.compile;

import dev.tend.api.graph.Edge;
import dev.tend.api.graph.Place;
import java.util.ArrayList;
import java.util.List;

/** Puts a graph together from steps that are bound already. What it declares is that of another. */
public final class Assembly {
  private final CompiledGraph base;
  private final StepGraph stepGraph = new StepGraph();

  public Assembly(CompiledGraph base) {
    this.base = base;
  }

  public void add(Step step) {
    stepGraph.add(step);
  }

  /** Where links would close a cycle, the one that was added last is left out. */
  public void link(Step from, Step to, boolean notifies) {
    stepGraph.addEdge(from, to, notifies ? Edge.Type.NOTIFY : Edge.Type.ORDER, true, Place.NOWHERE);
  }

  public CompiledGraph build() {
    List<Step> order = stepGraph.sort(new ArrayList<>(), new ArrayList<>());
    return base.with(order, stepGraph.edges());
  }
}
