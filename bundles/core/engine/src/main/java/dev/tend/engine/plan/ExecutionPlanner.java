package dev.tend.engine.plan;

import dev.tend.api.graph.Value;
import dev.tend.api.kind.Provider;
import dev.tend.api.kind.Uid;
import dev.tend.engine.compile.CompiledGraph;
import dev.tend.engine.compile.Step;
import dev.tend.engine.compile.StepEdge;
import dev.tend.engine.compile.StepKey;
import dev.tend.engine.schedule.CheckResult;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Builds the execution graph. It decides what is left out, and sees that nothing is added twice.
 */
public final class ExecutionPlanner {
  private final ExecutionGraph.Builder builder = new ExecutionGraph.Builder();
  private final Map<StepKey, CheckResult> sightings;
  private final Map<StepKey, List<StepEdge>> incoming = new HashMap<>();
  private final Map<StepKey, Step> steps = new HashMap<>();

  /**
   * The node after which a resource and all before it are done. There is none if nothing is to do.
   */
  private final Map<StepKey, Integer> done = new HashMap<>();

  private final Map<StepKey, Integer> applied = new HashMap<>();
  private final Map<StepKey, Integer> priorStates = new HashMap<>();
  private final Map<Set<Integer>, Integer> joins = new HashMap<>();
  private final Map<Uid, Integer> ownersDone = new HashMap<>();
  private final Map<Provider<?>, Integer> opened = new HashMap<>();
  private final Map<Provider<?>, List<Integer>> users = new LinkedHashMap<>();

  private ExecutionPlanner(Map<StepKey, CheckResult> sightings) {
    this.sightings = sightings;
  }

  /** A step that has no sighting is left out. */
  public static ExecutionGraph plan(CompiledGraph graph, Map<StepKey, CheckResult> sightings) {
    ExecutionPlanner planner = new ExecutionPlanner(sightings);
    for (StepEdge link : graph.stepEdges()) {
      planner.incoming.computeIfAbsent(link.to().key(), _ -> new ArrayList<>()).add(link);
    }
    graph.steps().forEach(planner::add);
    planner.users.forEach((provider, nodes) ->
        planner.builder.append(new ExecutionTask.Close(provider), nodes, List.of()));
    return planner.builder.build();
  }

  private void add(Step step) {
    steps.put(step.key(), step);
    Set<Integer> after = new HashSet<>();
    Set<Integer> refreshedBy = new HashSet<>();
    for (StepEdge link : incoming.getOrDefault(step.key(), List.of())) {
      addIfThere(done.get(link.from().key()), after);
      addIfThere(link.notifies() ? applied.get(link.from().key()) : null, refreshedBy);
    }
    CheckResult result = sightings.get(step.key());
    if (step.isInternal() || (result != null && result.needsWork())) {
      done.put(step.key(), apply(step, after, refreshedBy));
    } else if (!after.isEmpty()) {
      done.put(step.key(), joinOf(after));
    }
    Integer node = done.get(step.key());
    if (node != null && !(step instanceof Step.Undo)) {
      step.uids().owned().forEach(uid -> ownersDone.put(uid, node));
    }
  }

  private static void addIfThere(@Nullable Integer node, Set<Integer> nodes) {
    if (node != null) {
      nodes.add(node);
    }
  }

  private int apply(Step step, Set<Integer> after, Set<Integer> refreshedBy) {
    for (Value.Reference reference : step.references()) {
      if (!applied.containsKey(StepKey.of(reference.resource()))) {
        after.add(
            priorStates.computeIfAbsent(StepKey.of(reference.resource()), this::addPriorState));
      }
    }
    step.providers().forEach(provider -> after.add(opened.computeIfAbsent(provider, this::open)));
    int node = builder.append(new ExecutionTask.Apply(step), after, refreshedBy);
    step.providers()
        .forEach(provider -> users.computeIfAbsent(provider, _ -> new ArrayList<>()).add(node));
    applied.put(step.key(), node);
    return node;
  }

  private int addPriorState(StepKey key) {
    CheckResult result = sightings.get(key);
    return builder.append(
        new ExecutionTask.PriorState(
            Objects.requireNonNull(steps.get(key)), result == null ? Map.of() : result.outputs()),
        List.of(),
        List.of());
  }

  private int open(Provider<?> provider) {
    Set<Integer> after = new HashSet<>();
    provider.needs().forEach(uid -> addIfThere(ownersDone.get(uid), after));
    return builder.append(new ExecutionTask.Open(provider), after, List.of());
  }

  /** One node for many keeps the edges from multiplying where a resource is left out. */
  private int joinOf(Set<Integer> nodes) {
    return nodes.size() == 1
        ? nodes.iterator().next()
        : joins.computeIfAbsent(
            nodes, all -> builder.append(new ExecutionTask.Wait(), all, List.of()));
  }
}
