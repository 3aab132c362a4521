package dev.tend.engine.compile;

import dev.tend.api.graph.Collect;
import dev.tend.api.graph.Declaration;
import java.util.List;
import java.util.Optional;

/**
 * The export that a graph collects under one kind and name.
 *
 * @param declared the resource, with the fields that the collects set
 * @param host the first host that exports it
 * @param collects those that match it
 * @param clash why it cannot be applied, if other hosts export it differently
 */
record ExportSelection(
    Declaration declared, String host, List<Collect> collects, Optional<String> clash) {

  List<Collect.Tie> ties() {
    return collects.stream().flatMap(collect -> collect.ties().stream()).toList();
  }
}
