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
import dev.tend.engine.plan.ExecutionGraph.Task;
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

/**
 * A plan, made from one pass that only checked.
 *
 * @param results what the pass found for each resource, in the graph's order
 */
public record ComputedPlan(
    PlanPreconditions preconditions,
    CompiledGraph graph,
    List<CheckResult> results,
    List<Export> exports,
    Status status,
    Optional<String> needsApproval)
    implements Plan {

  public ComputedPlan {
    results = results.stream().filter(one -> !one.step().isInternal()).toList();
  }

  /** Builds the execution graph from the steps of another compilation of the same graph. */
  public ExecutionGraph executionOf(CompiledGraph compiled) {
    return ExecutionPlanner.plan(
        compiled, results.stream().collect(Collectors.toMap(one -> one.step().key(), one -> one)));
  }

  @Override
  public List<Entry> entries() {
    return results.stream().map(one -> new Entry(one.outcome(), one.withheld())).toList();
  }

  @Override
  public List<Operation> operations() {
    Map<StepKey, Integer> indexes = new HashMap<>();
    results.forEach(one -> indexes.put(one.step().key(), indexes.size()));
    List<Operation> operations = new ArrayList<>();
    for (ExecutionGraph.Node node : executionOf(graph).nodes()) {
      List<Integer> after = List.copyOf(node.after());
      operations.add(
          switch (node.task()) {
            case Task.Apply(Step step) when step.isInternal() ->
                new Operation(Work.WAIT, "wait", OptionalInt.empty(), after);
            case Task.Apply(Step step) ->
                operation(Work.APPLY, Objects.requireNonNull(indexes.get(step.key())), after);
            case Task.PriorState prior ->
                operation(Work.PRIOR_STATE, indexes.getOrDefault(StepKey.of(prior.id()), 0), after);
            case Task.Wait _ -> new Operation(Work.WAIT, "wait", OptionalInt.empty(), after);
            case Task.Open open -> operation(Work.OPEN, "open", open.provider(), after);
            case Task.Close close -> operation(Work.CLOSE, "close", close.provider(), after);
          });
    }
    return operations;
  }

  private Operation operation(Work work, int entry, List<Integer> after) {
    Outcome outcome = results.get(entry).outcome();
    String what = work == Work.APPLY ? ExpectedChange.actionOf(outcome) : "prior state of";
    return new Operation(work, what + " " + outcome.id(), OptionalInt.of(entry), after);
  }

  /** A provider's configuration may hold a password, so only its type is named. */
  private static Operation operation(
      Work work, String verb, Provider<?> provider, List<Integer> after) {
    return new Operation(
        work, verb + " " + provider.getClass().getSimpleName(), OptionalInt.empty(), after);
  }

  @Override
  public String dot() {
    return DotWriter.ofOperations(operations());
  }

  @Override
  public Value.Mapping save() throws Failure {
    if (status.error().isPresent()
        || status.world().error().isPresent()
        || !status.converged()
        || results.stream()
            .map(one -> one.outcome().result())
            .anyMatch(
                result -> result == Outcome.Result.FAILED || result == Outcome.Result.SKIPPED)) {
      throw new Failure("the plan is not saved, because not every resource could be checked");
    }
    SavedPlan saved = SavedPlan.of(this);
    saved.requireNoSecretArgument();
    return saved.write();
  }
}
