package dev.tend.engine.undo;

import dev.tend.api.graph.ResourceId;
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
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Finds the dependants that an undo record stores, so that undos can reverse the graph's order.
 *
 * <p>A role's barrier leaves the graph with the role, so a record names what lies behind it. Behind
 * a wide one that would be too much. The records on its two sides then name the barrier: those
 * before it by its id, and those after it by its {@linkplain #markerOf marker}.
 */
final class DependantFinder {
  private static final int MAX_NARROW_WIDTH = 100;
  private static final String MARKER = "after ";

  private final Map<Step, List<StepEdge>> outgoing = new HashMap<>();
  private final Set<Step> wide = new LinkedHashSet<>();
  private final Map<Step, List<ResourceId>> markers = new HashMap<>();

  DependantFinder(CompiledGraph graph) {
    for (StepEdge edge : graph.stepEdges()) {
      outgoing.computeIfAbsent(edge.from(), _ -> new ArrayList<>()).add(edge);
    }
    if (graph.barrierCount() > 0) {
      findWideBarriers(graph);
    }
    for (Step barrier : wide) {
      for (Step later : endsAfter(barrier, Set.of())) {
        markers.computeIfAbsent(later, _ -> new ArrayList<>()).add(markerOf(barrier.id()));
      }
    }
  }

  static ResourceId markerOf(ResourceId barrier) {
    return new ResourceId(MARKER + barrier.kind(), barrier.name());
  }

  static boolean isMarker(ResourceId id) {
    return id.kind().startsWith(MARKER);
  }

  private void findWideBarriers(CompiledGraph graph) {
    Map<Step, Integer> widths = new HashMap<>();
    for (Step step : graph.steps().reversed()) {
      if (step.isBarrier()) {
        int width = edgesFrom(step).stream().mapToInt(it -> widths.getOrDefault(it.to(), 1)).sum();
        if (width > MAX_NARROW_WIDTH) {
          wide.add(step);
        } else {
          widths.put(step, width);
        }
      }
    }
  }

  private List<StepEdge> edgesFrom(Step step) {
    return outgoing.getOrDefault(step, List.of());
  }

  /**
   * The resources directly after the step, and the undoable ones that come after it through others.
   * Those others get no record, so the order that runs through them would otherwise be lost.
   */
  List<UndoRecord.Dependant> of(Step step) {
    Map<ResourceId, Boolean> found = new LinkedHashMap<>();
    addNeighbours(step, false, found);
    addNeighbours(step, true, found);
    endsAfter(step, wide).forEach(later -> found.putIfAbsent(later.id(), false));
    markers.getOrDefault(step, List.of()).forEach(marker -> found.put(marker, false));
    return found.entrySet().stream()
        .map(one -> new UndoRecord.Dependant(one.getKey(), one.getValue()))
        .toList();
  }

  /** Adds the resources that only barriers part from the step: all, or those that it refreshes. */
  private void addNeighbours(Step step, boolean notified, Map<ResourceId, Boolean> found) {
    Deque<StepEdge> open = new ArrayDeque<>(edgesFrom(step));
    Set<Step> seen = new HashSet<>();
    for (StepEdge edge = open.poll(); edge != null; edge = open.poll()) {
      Step later = edge.to();
      if (notified && !edge.notifies()) {
        continue;
      }
      if (!later.isBarrier()) {
        found.put(later.id(), notified);
      } else if ((notified || !wide.contains(later)) && seen.add(later)) {
        open.addAll(edgesFrom(later));
      }
    }
  }

  /** The first steps on each path from this one that are undoable or among the stops. */
  private List<Step> endsAfter(Step step, Set<Step> stops) {
    List<Step> ends = new ArrayList<>();
    Deque<StepEdge> open = new ArrayDeque<>(edgesFrom(step));
    Set<Step> seen = new HashSet<>();
    for (StepEdge edge = open.poll(); edge != null; edge = open.poll()) {
      Step later = edge.to();
      if (!seen.add(later)) {
        continue;
      }
      if (later.isUndoable() || stops.contains(later)) {
        ends.add(later);
      } else {
        open.addAll(edgesFrom(later));
      }
    }
    return ends;
  }
}
