package dev.tend.gapi.yaml;

import dev.tend.api.gapi.GraphVariable;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.gapi.yaml.syntax.WorldProblems;
import dev.tend.gapi.yaml.syntax.YamlNode;
import dev.tend.gapi.yaml.value.VariableScope;
import dev.tend.kit.json.JsonObject;
import dev.tend.kit.json.JsonWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Describes a graph's variables for {@code tend vars}. */
record VariableReport(VariableScope scope) {
  private static final Pattern NUMBER = Pattern.compile("-?(0|[1-9]\\d*)(\\.\\d+)?");

  /** With no names, it describes all that are declared, and the host's name and groups. */
  List<GraphVariable> of(List<String> names) throws InvalidGraphException {
    Set<String> wanted = new LinkedHashSet<>(names);
    if (names.isEmpty()) {
      wanted = scope.variables().declaredNames();
      if (scope.variables().hasInventory()) {
        wanted.addAll(List.of("inventory_hostname", "group_names"));
      }
    }
    List<GraphVariable> variables = new ArrayList<>();
    for (String name : wanted) {
      variables.add(describe(name, !names.isEmpty()));
    }
    return variables;
  }

  private GraphVariable describe(String path, boolean wasAskedFor) throws InvalidGraphException {
    // A name that is asked for may be a path, such as facts.os.
    String name = wasAskedFor ? path.split("\\.", 2)[0] : path;
    List<Place> places =
        scope.variables().declarations(name).stream().map(YamlNode.Entry::place).toList();
    try {
      Object value = plain(new YamlNode.Deferred(Place.NOWHERE, () -> valueOf(name, path)));
      return new GraphVariable(path, JsonWriter.toText(value), Optional.empty(), places);
    } catch (InvalidGraphException invalid) {
      if (wasAskedFor) {
        throw invalid;
      }
      return new GraphVariable(path, "null", Optional.ofNullable(invalid.getMessage()), places);
    }
  }

  private YamlNode valueOf(String name, String path) throws InvalidGraphException {
    YamlNode value = name.equals(path) ? scope.get(name) : scope.find(path, Place.NOWHERE);
    if (value == null) {
      throw new InvalidGraphException(Place.NOWHERE, scope.explainUndefined(name));
    }
    return value;
  }

  private static Object plain(YamlNode node) throws InvalidGraphException {
    YamlNode value;
    try {
      value = node.force();
    } catch (InvalidGraphException invalid) {
      if (invalid.problems().stream().allMatch(WorldProblems::needsSecret)) {
        return "(secret)";
      }
      throw invalid;
    }
    return switch (value) {
      case YamlNode.Scalar scalar -> plain(scalar);
      case YamlNode.IncompleteText it -> it.isEmpty() ? JsonObject.NULL : plain(it.text());
      case YamlNode.Sequence list -> {
        List<Object> items = new ArrayList<>();
        for (YamlNode item : list.items()) {
          items.add(plain(item));
        }
        yield items;
      }
      case YamlNode.Mapping map -> {
        Map<String, Object> entries = new LinkedHashMap<>();
        for (YamlNode.Entry entry : map.entries().values()) {
          entries.put(entry.key(), plain(entry.value()));
        }
        yield entries;
      }
      case YamlNode.Opaque opaque -> "(" + opaque.describeType() + ")";
      default -> JsonObject.NULL;
    };
  }

  /** What JSON cannot spell as it was typed, such as 0644, stays text. */
  private static Object plain(YamlNode.Scalar scalar) {
    if (scalar.secret() || !scalar.plain()) {
      return scalar.toString();
    }
    Boolean flag = scalar.asFlag();
    if (flag != null) {
      return flag;
    }
    String text = scalar.text();
    return NUMBER.matcher(text).matches() ? new JsonWriter.Verbatim(text) : text;
  }
}
