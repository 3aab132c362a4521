package dev.tend.gapi.yaml.syntax;

import dev.tend.api.graph.Place;
import java.util.LinkedHashMap;
import java.util.Map;

/** Gathers the entries of one map, refusing repeated keys and applying the merge key. */
final class MappingBuilder {
  private final Map<String, YamlNode.Entry> entries = new LinkedHashMap<>(8);
  private final ProblemCollector problems;

  MappingBuilder(ProblemCollector problems) {
    this.problems = problems;
  }

  void put(String key, Place place, YamlNode value) {
    YamlNode.Entry first = entries.putIfAbsent(key, new YamlNode.Entry(key, place, value));
    if (first != null) {
      String cause =
          "the key \"" + key + "\" is given twice, first on line " + first.place().line();
      problems.add(place, cause + "; remove one, or join the two");
    }
  }

  /** Applies {@code <<}: the map's own keys win, then those of the earlier merged maps. */
  void merge() {
    YamlNode.Entry merge = entries.remove("<<");
    if (merge == null) {
      return;
    }
    for (YamlNode source : ExpectNode.oneOrMore(merge.value())) {
      if (source instanceof YamlNode.Mapping map) {
        map.entries().forEach(entries::putIfAbsent);
      } else if (!(source instanceof YamlNode.Faulty)) {
        problems.add(
            merge.place(),
            "<< merges a map or a list of maps, as in \"<<: *defaults\", but here is "
                + source.describeType());
      }
    }
  }

  YamlNode.Mapping build(Place place) {
    return new YamlNode.Mapping(entries, place);
  }
}
