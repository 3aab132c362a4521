package dev.tend.engine.compile;

import dev.tend.api.graph.Collect;
import dev.tend.api.graph.Declaration;
import dev.tend.api.graph.ResourceId;
import dev.tend.api.kind.Uid;
import java.util.List;
import java.util.Optional;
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
record Pick(
    @Nullable Declaration declared,
    String host,
    List<Collect> collects,
    @Nullable String clash,
    List<String> skipped) {
  boolean isEmpty() {
    return declared == null && skipped.isEmpty();
  }

  boolean isSound() {
    return clash == null && skipped.isEmpty();
  }

  List<Collect.Tie> ties() {
    return collects.stream().flatMap(collect -> collect.ties().stream()).toList();
  }

  /** Why the step lies outside the folder that it was collected into, if it does. */
  Optional<String> trespassOf(Step step) {
    Optional<Uid> folder =
        collects.reversed().stream()
            .flatMap(one -> one.folder().stream())
            .findFirst()
            .map(Uid::path);
    return folder.flatMap(allowed ->
        step.uids().owned().stream()
            .filter(uid -> uid.scheme().equals(allowed.scheme()) && !uid.parent().equals(folder))
            .findFirst()
            .map(uid -> uid.key() + " is not directly in " + allowed.key()));
  }

  static String skipping(ResourceId id, String host, String why) {
    return id + ", exported by " + host + ", is skipped: " + why;
  }
}
