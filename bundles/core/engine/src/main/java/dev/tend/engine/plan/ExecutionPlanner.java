package dev.tend.engine.plan;

import dev.tend.api.graph.ResourceId;
import dev.tend.api.graph.Value;
import dev.tend.api.kind.Provider;
import dev.tend.api.kind.Uid;
import dev.tend.engine.compile.CompiledGraph;
import dev.tend.engine.compile.Step;
import dev.tend.engine.compile.StepEdge;
import dev.tend.engine.compile.StepKey;
import dev.tend.engine.plan.ExecutionGraph.Task;
import dev.tend.engine.schedule.CheckResult;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Builds the execution graph, which leaves out the resources that are in order. */
final class ExecutionPlanner {
  private final ExecutionGraph.Builder builder = new ExecutionGraph.Builder();
  private final Map<StepKey, CheckResult> results;
  private final Map<StepKey, List<StepEdge>> incoming = new HashMap<>();

  /** The node after which a step and all before it are done. There is none if they need no work. */
  private final Map<StepKey, Integer> lastNodes = new HashMap<>();

  private final Map<StepKey, Integer> applyNodes = new HashMap<>();
  private final Map<StepKey, Integer> priorStates = new HashMap<>();
  private final Map<Set<Integer>, Integer> joins = new HashMap<>();
  private final Map<Uid, Integer> lastNodesOfOwners = new HashMap<>();
  private final Map<Provider<?>, Integer> openNodes = new HashMap<>();
  private final Map<Provider<?>, List<Integer>> users = new LinkedHashMap<>();

  /** The barriers that may pass a refresh on to a resource that needs work. */
  private final Set<StepKey> relays = new HashSet<>();

  private ExecutionPlanner(Map<StepKey, CheckResult> results) {
    this.results = results;
  }

  /** A step that has no result is left out. */
  static ExecutionGraph plan(CompiledGraph graph, Map<StepKey, CheckResult> results) {
    ExecutionPlanner planner = new ExecutionPlanner(results);
    for (StepEdge edge : graph.stepEdges()) {
      planner.incoming.computeIfAbsent(edge.to().key(), _ -> new ArrayList<>()).add(edge);
    }
    graph.steps().reversed().forEach(planner::findRelaysBefore);
    graph.steps().forEach(planner::add);
    planner.users.forEach(
        (provider, nodes) -> planner.builder.append(new Task.Close(provider), nodes, List.of()));
    return planner.builder.build();
  }

  private void findRelaysBefore(Step step) {
    if (hasWork(step)) {
      for (StepEdge edge : incoming.getOrDefault(step.key(), List.of())) {
        if (edge.notifies() && edge.from().isBarrier()) {
          relays.add(edge.from().key());
        }
      }
    }
  }

  private boolean hasWork(Step step) {
    if (step.isBarrier()) {
      return relays.contains(step.key());
    }
    CheckResult result = results.get(step.key());
    return step.isInternal() || (result != null && result.needsWork());
  }

  private void add(Step step) {
    Set<Integer> after = new HashSet<>();
    Set<Integer> refreshedBy = new HashSet<>();
    for (StepEdge edge : incoming.getOrDefault(step.key(), List.of())) {
      addIfPresent(lastNodes.get(edge.from().key()), after);
      addIfPresent(edge.notifies() ? applyNodes.get(edge.from().key()) : null, refreshedBy);
    }
    if (hasWork(step)) {
      lastNodes.put(step.key(), addApply(step, after, refreshedBy));
    } else if (!after.isEmpty()) {
      lastNodes.put(step.key(), joinOf(after));
    }
    Integer node = lastNodes.get(step.key());
    if (node != null && !(step instanceof Step.Undo)) {
      step.uids().owned().forEach(uid -> lastNodesOfOwners.put(uid, node));
    }
  }

  private static void addIfPresent(@Nullable Integer node, Set<Integer> nodes) {
    if (node != null) {
      nodes.add(node);
    }
  }

  private int addApply(Step step, Set<Integer> after, Set<Integer> refreshedBy) {
    for (Value.Reference reference : step.references()) {
      StepKey producer = StepKey.of(reference.resource());
      if (!applyNodes.containsKey(producer)) {
        after.add(priorStates.computeIfAbsent(producer, _ -> addPriorState(reference.resource())));
      }
    }
    step.providers()
        .forEach(provider -> after.add(openNodes.computeIfAbsent(provider, this::addOpen)));
    int node = builder.append(new Task.Apply(step), after, refreshedBy);
    step.providers()
        .forEach(provider -> users.computeIfAbsent(provider, _ -> new ArrayList<>()).add(node));
    applyNodes.put(step.key(), node);
    return node;
  }

  private int addPriorState(ResourceId id) {
    CheckResult result = results.get(StepKey.of(id));
    Task task = new Task.PriorState(id, result == null ? Map.of() : result.outputs());
    return builder.append(task, List.of(), List.of());
  }

  private int addOpen(Provider<?> provider) {
    Set<Integer> after = new HashSet<>();
    provider.needs().forEach(uid -> addIfPresent(lastNodesOfOwners.get(uid), after));
    return builder.append(new Task.Open(provider), after, List.of());
  }

  /** Joins nodes into one, which keeps the edges from multiplying where a resource is left out. */
  private int joinOf(Set<Integer> nodes) {
    return nodes.size() == 1
        ? nodes.iterator().next()
        : joins.computeIfAbsent(nodes, all -> builder.append(new Task.Wait(), all, List.of()));
  }
}
