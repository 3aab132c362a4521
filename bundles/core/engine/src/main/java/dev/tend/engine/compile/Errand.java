package dev.tend.engine.compile;

import dev.tend.api.graph.Value;
import java.util.Map;

/** A step of the engine's own. It is no resource, and is never reported. */
@FunctionalInterface
public interface Errand {
  /** Gives the step's outputs. */
  Map<String, Value> run();
}
