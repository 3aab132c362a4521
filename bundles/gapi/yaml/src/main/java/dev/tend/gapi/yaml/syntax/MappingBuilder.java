package dev.tend.gapi.yaml.syntax;

import dev.tend.api.graph.Place;
import java.util.LinkedHashMap;
import java.util.Map;

/** Gathers the entries of one map, refusing repeated keys and applying the merge key. */
final class MappingBuilder {
  private final Map<String, Node.Entry> entries = new LinkedHashMap<>(8);
  private final Problems problems;

  MappingBuilder(Problems problems) {
    this.problems = problems;
  }

  void put(String key, Place place, Node value) {
    Node.Entry first = entries.putIfAbsent(key, new Node.Entry(key, place, value));
    if (first != null) {
      problems.add(
          place,
          "the key \""
              + key
              + "\" is given twice, first on line "
              + first.place().line()
              + "; remove one, or join the two");
    }
  }

  /** Applies {@code <<}: the map's own keys win, then those of the earlier merged maps. */
  void merge() {
    Node.Entry merge = entries.remove("<<");
    if (merge == null) {
      return;
    }
    for (Node source : Expect.oneOrMore(merge.value())) {
      if (source instanceof Node.Mapping map) {
        for (Node.Entry entry : map.entries().values()) {
          entries.putIfAbsent(entry.key(), entry);
        }
      } else if (!(source instanceof Node.Faulty)) {
        problems.add(
            merge.place(),
            "<< merges a map or a list of maps, as in \"<<: *defaults\", but here is "
                + source.sort());
      }
    }
  }

  Node.Mapping build(Place place) {
    return new Node.Mapping(entries, place);
  }
}
