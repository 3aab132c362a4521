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

/** What a record notes of the edges of its graph. */
final class DependantFinder {
  private final Map<Step, List<StepEdge>> outgoing = new HashMap<>();

  DependantFinder(CompiledGraph graph) {
    for (StepEdge link : graph.stepEdges()) {
      outgoing.computeIfAbsent(link.from(), _ -> new ArrayList<>()).add(link);
    }
  }

  /**
   * Those directly after the step, and those with records that come after it through others. A
   * resource without a record leaves no trace, so order that runs through it is noted here.
   */
  List<UndoRecord.Dependant> of(Step step) {
    Map<Step, Boolean> found = new LinkedHashMap<>();
    Deque<Step> open = new ArrayDeque<>();
    for (StepEdge link : outgoing.getOrDefault(step, List.of())) {
      found.put(link.to(), link.notifies());
      open.add(link.to());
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
