package dev.tend.engine.plan;

import dev.tend.api.graph.ResourceId;
import dev.tend.api.graph.Value;
import dev.tend.api.kind.Provider;
import dev.tend.engine.compile.CompiledGraph;
import dev.tend.engine.compile.Step;
import dev.tend.engine.compile.StepGraph;
import dev.tend.engine.compile.StepKey;
import dev.tend.engine.plan.ExecutionGraph.Task;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Turns an execution graph into steps, so that the ordinary scheduler can run a saved plan. */
public final class ExecutionSteps {
  /** Keeps a provider's session open between the steps that use it. */
  public interface ProviderPins {
    void pin(Provider<?> provider);

    void unpin(Provider<?> provider);
  }

  /** The id of the steps that belong to no resource. It is never shown. */
  private static final ResourceId NO_RESOURCE = new ResourceId("", "");

  private ExecutionSteps() {}

  public static CompiledGraph of(ExecutionGraph graph, CompiledGraph source, ProviderPins pins) {
    StepGraph stepGraph = new StepGraph();
    List<Step> steps = new ArrayList<>();
    for (ExecutionGraph.Node node : graph.nodes()) {
      Step step = stepOf(node.task(), new StepKey.PlanNode(steps.size()), pins);
      stepGraph.add(step);
      for (int earlier : node.after()) {
        stepGraph.addAutoEdge(steps.get(earlier), step, node.refreshedBy().contains(earlier));
      }
      steps.add(step);
    }
    return source.withSteps(stepGraph);
  }

  private static Step stepOf(Task task, StepKey key, ProviderPins pins) {
    return switch (task) {
      case Task.Apply(Step step) -> step;
      case Task.PriorState prior ->
          new Step.Internal(StepKey.of(prior.id()), prior.id(), prior::outputs);
      case Task.Wait _ -> running(key, () -> {});
      case Task.Open open -> running(key, () -> pins.pin(open.provider()));
      case Task.Close close -> running(key, () -> pins.unpin(close.provider()));
    };
  }

  private static Step running(StepKey key, Runnable task) {
    Supplier<Map<String, Value>> withoutOutputs =
        () -> {
          task.run();
          return Map.of();
        };
    return new Step.Internal(key, NO_RESOURCE, withoutOutputs);
  }
}
