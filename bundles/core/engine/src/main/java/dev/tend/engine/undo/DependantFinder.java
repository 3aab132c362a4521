package dev.tend.engine.undo;

import dev.tend.engine.compile.CompiledGraph;
import dev.tend.engine.compile.Step;
import dev.tend.engine.compile.StepEdge;
import dev.tend.engine.spi.UndoRecord;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds the dependants that an undo record stores, so that undos can reverse the graph's order. */
final class DependantFinder {
  private final Map<Step, List<StepEdge>> outgoing = new HashMap<>();

  DependantFinder(CompiledGraph graph) {
    for (StepEdge edge : graph.stepEdges()) {
      outgoing.computeIfAbsent(edge.from(), _ -> new ArrayList<>()).add(edge);
    }
  }

  /**
   * The resources directly after the step, and the undoable ones that come after it through others.
   * Those others get no record, so the order that runs through them would otherwise be lost.
   */
  List<UndoRecord.Dependant> of(Step step) {
    Map<Step, Boolean> found = new LinkedHashMap<>();
    Deque<Step> open = new ArrayDeque<>();
    for (StepEdge edge : outgoing.getOrDefault(step, List.of())) {
      found.put(edge.to(), edge.notifies());
      open.add(edge.to());
    }
    Set<Step> seen = new HashSet<>(open);
    for (Step at = open.poll(); at != null; at = open.poll()) {
      if (at.isUndoable()) {
        found.putIfAbsent(at, false);
      } else {
        outgoing.getOrDefault(at, List.of()).stream()
            .map(StepEdge::to)
            .filter(seen::add)
            .forEach(open::add);
      }
    }
    return found.entrySet().stream()
        .map(one -> new UndoRecord.Dependant(one.getKey().id(), one.getValue()))
        .toList();
  }
}
