package dev.tend.engine.plan;

import dev.tend.api.graph.ResourceId;
import dev.tend.api.kind.Provider;
import dev.tend.engine.compile.Assembly;
import dev.tend.engine.compile.CompiledGraph;
import dev.tend.engine.compile.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Turns an execution graph into steps for the one scheduler. */
public final class ExecutionSteps {
  /** Keeps providers open. */
  public interface ProviderPins {
    void pin(Provider<?> provider);

    void unpin(Provider<?> provider);
  }

  private ExecutionSteps() {}

  public static CompiledGraph of(ExecutionGraph graph, CompiledGraph source, ProviderPins pins) {
    Assembly assembly = new Assembly(source);
    List<Step> steps = new ArrayList<>();
    for (ExecutionGraph.Node node : graph.nodes()) {
      Step step = stepOf(node.task(), new ResourceId("", "\0" + steps.size()), pins);
      assembly.add(step);
      node.after()
          .forEach(earlier ->
              assembly.link(steps.get(earlier), step, node.refreshedBy().contains(earlier)));
      steps.add(step);
    }
    return assembly.build();
  }

  private static Step stepOf(ExecutionTask task, ResourceId unnamed, ProviderPins pins) {
    return switch (task) {
      case ExecutionTask.Apply(Step step) -> step;
      case ExecutionTask.PriorState prior -> Step.of(prior.step().id(), prior::outputs);
      case ExecutionTask.Wait _ -> Step.of(unnamed, Map::of);
      case ExecutionTask.Open open -> doing(unnamed, () -> pins.pin(open.provider()));
      case ExecutionTask.Close close -> doing(unnamed, () -> pins.unpin(close.provider()));
    };
  }

  private static Step doing(ResourceId id, Runnable task) {
    return Step.of(
        id,
        () -> {
          task.run();
          return Map.of();
        });
  }
}
