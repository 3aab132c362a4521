package dev.tend.gapi.yaml;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Problem;
import dev.tend.api.graph.Value;
import dev.tend.gapi.yaml.syntax.ExpectNode;
import dev.tend.gapi.yaml.syntax.YamlNode;
import dev.tend.gapi.yaml.value.ValueConverter;
import dev.tend.gapi.yaml.value.VariableScope;
import dev.tend.gapi.yaml.value.VariableTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Reads {@code share}, which names the variables that other hosts may see. */
final class ShareReader {
  private ShareReader() {}

  static Value.Mapping read(List<YamlNode.Mapping> files, VariableScope scope)
      throws InvalidGraphException {
    Map<String, Value> shared = new TreeMap<>();
    List<Problem> problems = new ArrayList<>();
    for (YamlNode.Mapping file : files) {
      YamlNode names = file.get("share");
      for (YamlNode name : ExpectNode.oneOrMore(names == null ? null : scope.resolve(names))) {
        try {
          add(name, scope, shared);
        } catch (InvalidGraphException invalid) {
          problems.addAll(invalid.problems());
        }
      }
    }
    if (!problems.isEmpty()) {
      throw new InvalidGraphException(problems);
    }
    return Value.Mapping.of(shared);
  }

  private static void add(YamlNode written, VariableScope scope, Map<String, Value> shared)
      throws InvalidGraphException {
    String name = ExpectNode.text(written, "a name under share");
    if (VariableTable.RESERVED.contains(name)) {
      throw new InvalidGraphException(
          written.place(), "share takes names of variables; the facts are always shared");
    }
    YamlNode node = scope.get(name);
    if (node == null) {
      throw new InvalidGraphException(written.place(), scope.explainUndefined(name));
    } else if (node instanceof YamlNode.Null
        || (node instanceof YamlNode.IncompleteText it && it.isEmpty())) {
      return;
    }
    Value value = new ValueConverter().of(scope.resolve(node));
    if (!isPublic(value)) {
      throw new InvalidGraphException(
          written.place(),
          "\"" + name + "\" holds a secret or a !ref, so it cannot be shared; leave it out");
    }
    shared.put(name, value);
  }

  private static boolean isPublic(Value value) {
    return switch (value) {
      case Value.Text text -> !text.secret();
      case Value.Binary binary -> !binary.secret();
      case Value.Reference _ -> false;
      case Value.Sequence list -> list.items().stream().allMatch(ShareReader::isPublic);
      case Value.Mapping map -> map.entries().stream().allMatch(entry -> isPublic(entry.value()));
    };
  }
}
