package dev.tend.engine.run;

import dev.tend.api.graph.Declaration;
import dev.tend.api.graph.Graph;
import dev.tend.api.graph.Sharing;
import dev.tend.api.graph.Value;
import dev.tend.engine.bind.Values;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Marks what kinds declare to be secret, before anything can show or save it. */
final class SecretFields {
  /** Which fields of one kind are secrets: always, or when a pattern is found in them. */
  private record Rules(Set<String> always, Map<String, Pattern> ifFound) {
    static final Rules NONE = new Rules(Set.of(), Map.of());

    boolean isEmpty() {
      return always.isEmpty() && ifFound.isEmpty();
    }

    boolean makeSecret(Value.Entry field) {
      Pattern pattern = ifFound.get(field.key());
      return always.contains(field.key())
          || (pattern != null
              && field.value() instanceof Value.Text text
              && pattern.matcher(text.text()).find());
    }
  }

  private SecretFields() {}

  static Graph markIn(Graph graph, Catalog catalog) {
    Map<String, Rules> byKind = new HashMap<>();
    List<Declaration> resources = markAll(graph.resources(), byKind, catalog);
    Sharing sharing = graph.sharing();
    List<Declaration> exports = markAll(sharing.exports(), byKind, catalog);
    return byKind.values().stream().allMatch(Rules::isEmpty)
        ? graph
        : new Graph(
            graph.name(),
            graph.hostname(),
            resources,
            graph.edges(),
            new Sharing(exports, sharing.collects(), sharing.facts(), sharing.gaps()));
  }

  private static List<Declaration> markAll(
      List<Declaration> all, Map<String, Rules> byKind, Catalog catalog) {
    List<Declaration> marked = new ArrayList<>(all.size());
    for (Declaration declared : all) {
      Rules fields = byKind.computeIfAbsent(declared.id().kind(), kind -> of(kind, catalog));
      marked.add(fields.isEmpty() ? declared : mark(declared, fields));
    }
    return marked;
  }

  private static Rules of(String kind, Catalog catalog) {
    try {
      return catalog
          .find(kind)
          .map(it -> new Rules(it.secretFields(), it.secretPatterns()))
          .orElse(Rules.NONE);
    } catch (RuntimeException | LinkageError brokenKind) {
      return Rules.NONE; // The compiler meets it again, and says where.
    }
  }

  private static Declaration mark(Declaration declared, Rules fields) {
    List<Value.Entry> entries =
        declared.fields().entries().stream()
            .map(entry -> fields.makeSecret(entry) ? Values.asSecret(entry) : entry)
            .toList();
    return new Declaration(
        declared.id(),
        new Value.Mapping(entries, declared.fields().place()),
        declared.meta(),
        declared.place());
  }
}
