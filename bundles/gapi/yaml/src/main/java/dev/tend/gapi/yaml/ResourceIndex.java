package dev.tend.gapi.yaml;

import dev.tend.api.graph.Place;
import dev.tend.api.graph.ResourceId;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Which resources a graph declares, and why others are absent. */
final class ResourceIndex {
  private final Set<ResourceId> declared = new HashSet<>();
  private final Map<ResourceId, Place> leftOut = new HashMap<>();
  private boolean incomplete;

  void declare(ResourceId id) {
    declared.add(id);
  }

  void leaveOut(ResourceId id, Place condition) {
    leftOut.put(id, condition);
  }

  void leaveOutAllOf(ResourceIndex other) {
    leftOut.putAll(other.leftOut);
  }

  /** A problem may have kept any resource from being read. */
  void markIncomplete() {
    incomplete = true;
  }

  boolean declares(ResourceId id) {
    return declared.contains(id);
  }

  @Nullable Place conditionThatLeavesOut(ResourceId id) {
    return leftOut.get(id);
  }

  boolean explainsAnyAbsence() {
    return incomplete || !leftOut.isEmpty();
  }

  boolean isAbsenceExplained(ResourceId id) {
    return !declared.contains(id) && (incomplete || leftOut.containsKey(id));
  }
}
