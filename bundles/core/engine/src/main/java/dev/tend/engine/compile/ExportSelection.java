package dev.tend.engine.compile;

import dev.tend.api.graph.Collect;
import dev.tend.api.graph.Declaration;
import dev.tend.api.graph.ResourceId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a graph's collects make of the exports that have one kind and name.
 *
 * @param declared the resource, with the collects' fields set; null if no export is usable
 * @param host the first host that exports it
 * @param collects those that match it
 * @param clash why no export can be chosen
 * @param skipped exports that could not be read, each with the reason
 */
record ExportSelection(
    @Nullable Declaration declared,
    String host,
    List<Collect> collects,
    @Nullable String clash,
    List<String> skipped) {
  boolean isEmpty() {
    return declared == null && skipped.isEmpty();
  }

  boolean hasNoProblem() {
    return clash == null && skipped.isEmpty();
  }

  List<Collect.Tie> ties() {
    return collects.stream().flatMap(collect -> collect.ties().stream()).toList();
  }

  static String skipMessage(ResourceId id, String host, String why) {
    return id + ", exported by " + host + ", is skipped: " + why;
  }
}
