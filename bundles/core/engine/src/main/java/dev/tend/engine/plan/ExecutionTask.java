package dev.tend.engine.plan;

import dev.tend.api.graph.Value;
import dev.tend.api.kind.Provider;
import dev.tend.engine.compile.Step;
import java.util.Map;

/** What one node of an execution graph does. */
public sealed interface ExecutionTask {
  /** Checks a resource and makes its change, or its removal. */
  record Apply(Step step) implements ExecutionTask {}

  /** Stands for an unchanged resource, whose outputs another reads. */
  record PriorState(Step step, Map<String, Value> outputs) implements ExecutionTask {}

  /** Does nothing, and only passes order on in place of resources that are left out. */
  record Wait() implements ExecutionTask {}

  /** From here on, the provider's session stays open once a resource has used it. */
  record Open(Provider<?> provider) implements ExecutionTask {}

  record Close(Provider<?> provider) implements ExecutionTask {}
}
