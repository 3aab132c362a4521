package dev.tend.engine.run;

import dev.tend.api.graph.Declaration;
import dev.tend.api.graph.Graph;
import dev.tend.api.graph.Value;
import dev.tend.engine.bind.InstalledKind;
import dev.tend.engine.bind.Values;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Marks what kinds declare to be secret, before anything can show or save it. */
final class SecretFields {
  private SecretFields() {}

  static Graph markIn(Graph graph, Catalog catalog) {
    Map<String, Set<String>> byKind = new HashMap<>();
    List<Declaration> resources = new ArrayList<>(graph.resources().size());
    for (Declaration declared : graph.resources()) {
      Set<String> fields = byKind.computeIfAbsent(declared.id().kind(), kind -> of(kind, catalog));
      resources.add(fields.isEmpty() ? declared : mark(declared, fields));
    }
    return byKind.values().stream().allMatch(Set::isEmpty)
        ? graph
        : new Graph(graph.name(), graph.hostname(), resources, graph.edges(), graph.sharing());
  }

  private static Set<String> of(String kind, Catalog catalog) {
    try {
      return catalog.find(kind).map(InstalledKind::secretFields).orElse(Set.of());
    } catch (RuntimeException | LinkageError brokenKind) {
      return Set.of(); // The compiler meets it again, and says where.
    }
  }

  private static Declaration mark(Declaration declared, Set<String> fields) {
    List<Value.Entry> entries =
        declared.fields().entries().stream()
            .map(entry -> fields.contains(entry.key()) ? Values.asSecret(entry) : entry)
            .toList();
    return new Declaration(
        declared.id(),
        new Value.Mapping(entries, declared.fields().place()),
        declared.meta(),
        declared.place());
  }
}
