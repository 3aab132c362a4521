package dev.tend.engine.plan;

import dev.tend.api.Failure;
import dev.tend.api.graph.Value;
import dev.tend.api.kind.Provider;
import dev.tend.api.machine.Entry;
import dev.tend.engine.Outcome;
import dev.tend.engine.Plan;
import dev.tend.engine.Status;
import dev.tend.engine.compile.CompiledGraph;
import dev.tend.engine.compile.DotWriter;
import dev.tend.engine.compile.Step;
import dev.tend.engine.compile.StepKey;
import dev.tend.engine.schedule.CheckResult;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import org.osgi.annotation.bundle.Export;

/** A plan, made from one pass that only looked. */
public final class ComputedPlan implements Plan {
  private final PlanPreconditions preconditions;
  private final CompiledGraph graph;
  private final List<CheckResult> sightings;
  private final List<Export> exports;
  private final Status status;
  private final Optional<String> needsApproval;

  /** The sightings are in the graph's order. */
  public ComputedPlan(
      PlanPreconditions preconditions,
      CompiledGraph graph,
      List<CheckResult> sightings,
      List<Export> exports,
      Status status,
      Optional<String> needsApproval) {
    this.needsApproval = needsApproval;
    this.exports = exports;
    this.preconditions = preconditions;
    this.graph = graph;
    this.sightings = sightings.stream().filter(one -> !one.step().isInternal()).toList();
    this.status = status;
  }

  public PlanPreconditions preconditions() {
    return preconditions;
  }

  public List<CheckResult> sightings() {
    return sightings;
  }

  /** Builds the execution graph from the steps of another compilation of the same graph. */
  public ExecutionGraph executionOf(CompiledGraph compiled) {
    return ExecutionPlanner.plan(
        compiled,
        sightings.stream().collect(Collectors.toMap(one -> one.step().key(), one -> one)));
  }

  @Override
  public List<Entry> entries() {
    return sightings.stream().map(one -> new Entry(one.outcome(), one.withheld())).toList();
  }

  @Override
  public List<Plan.Operation> operations() {
    Map<StepKey, Integer> indexes = new HashMap<>();
    sightings.forEach(one -> indexes.put(one.step().key(), indexes.size()));
    List<Plan.Operation> operations = new ArrayList<>();
    for (ExecutionGraph.Node node : executionOf(graph).nodes()) {
      List<Integer> after = List.copyOf(node.after());
      operations.add(
          switch (node.task()) {
            case ExecutionTask.Apply(Step step) when step.isInternal() ->
                new Plan.Operation(Work.WAIT, "wait", OptionalInt.empty(), after);
            case ExecutionTask.Apply(Step step) ->
                about(Work.APPLY, Objects.requireNonNull(indexes.get(step.key())), after);
            case ExecutionTask.PriorState prior ->
                about(Work.PRIOR_STATE, indexes.getOrDefault(prior.step().key(), 0), after);
            case ExecutionTask.Wait _ ->
                new Plan.Operation(Work.WAIT, "wait", OptionalInt.empty(), after);
            case ExecutionTask.Open open -> about(Work.OPEN, "open", open.provider(), after);
            case ExecutionTask.Close close -> about(Work.CLOSE, "close", close.provider(), after);
          });
    }
    return operations;
  }

  private Plan.Operation about(Work work, int entry, List<Integer> after) {
    Outcome outcome = sightings.get(entry).outcome();
    String what = work == Work.APPLY ? ExpectedChange.actionOf(outcome) : "prior state of";
    return new Plan.Operation(work, what + " " + outcome.id(), OptionalInt.of(entry), after);
  }

  /** Its configuration may hold a password, so only its type is named. */
  private static Plan.Operation about(
      Work work, String verb, Provider<?> provider, List<Integer> after) {
    return new Plan.Operation(
        work, verb + " " + provider.getClass().getSimpleName(), OptionalInt.empty(), after);
  }

  @Override
  public List<Export> exports() {
    return exports;
  }

  @Override
  public String dot() {
    return DotWriter.ofOperations(operations());
  }

  @Override
  public Status status() {
    return status;
  }

  @Override
  public Optional<String> needsApproval() {
    return needsApproval;
  }

  @Override
  public Value.Mapping save() throws Failure {
    if (status.error().isPresent()
        || status.world().error().isPresent()
        || !status.converged()
        || sightings.stream()
            .map(one -> one.outcome().result())
            .anyMatch(
                result -> result == Outcome.Result.FAILED || result == Outcome.Result.SKIPPED)) {
      throw new Failure("the plan is not saved, because not every resource could be checked");
    }
    SavedPlan saved = SavedPlan.of(this, graph.source());
    saved.requireNoSecretArgument();
    return saved.write();
  }
}
