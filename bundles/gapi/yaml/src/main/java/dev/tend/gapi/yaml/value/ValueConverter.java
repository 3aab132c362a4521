package dev.tend.gapi.yaml.value;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Value;
import dev.tend.gapi.yaml.syntax.ExpandedSize;
import dev.tend.gapi.yaml.syntax.ExpectNode;
import dev.tend.gapi.yaml.syntax.YamlNode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Converts between nodes and the graph's values, and limits how many one graph may have. */
public final class ValueConverter {
  private long made;

  public Value of(YamlNode node) throws InvalidGraphException {
    made += node.expandedSize().values();
    if (made > ExpandedSize.MAX_VALUES) {
      throw ExpandedSize.tooMany(Place.of(node.place().file()));
    }
    return convert(node);
  }

  /** The way back, for facts and for what hosts have published. All text counts as unquoted. */
  static YamlNode toNode(Value value) {
    if (value instanceof Value.Text text) {
      return YamlNode.Scalar.plain(text.text(), Place.NOWHERE);
    } else if (value instanceof Value.Sequence list) {
      return new YamlNode.Sequence(
          list.items().stream().map(ValueConverter::toNode).toList(), Place.NOWHERE);
    }
    return value instanceof Value.Mapping map ? toMapping(map) : new YamlNode.Opaque(value);
  }

  public static YamlNode.Mapping toMapping(Value.Mapping map) {
    Map<String, YamlNode.Entry> entries = new LinkedHashMap<>();
    for (Value.Entry entry : map.entries()) {
      entries.put(
          entry.key(), new YamlNode.Entry(entry.key(), Place.NOWHERE, toNode(entry.value())));
    }
    return new YamlNode.Mapping(entries, Place.NOWHERE);
  }

  static Value convert(YamlNode node) throws InvalidGraphException {
    if (node instanceof YamlNode.Scalar scalar) {
      return scalar.toValue();
    } else if (node instanceof YamlNode.Opaque opaque) {
      return opaque.value();
    } else if (node instanceof YamlNode.Sequence list) {
      List<Value> items = new ArrayList<>(list.items().size());
      for (YamlNode item : list.items()) {
        items.add(convert(item));
      }
      return new Value.Sequence(items, list.place());
    } else if (node instanceof YamlNode.Mapping map) {
      List<Value.Entry> entries = new ArrayList<>(map.entries().size());
      for (YamlNode.Entry entry : map.entries().values()) {
        if (!(entry.value() instanceof YamlNode.Null)) {
          entries.add(new Value.Entry(entry.key(), entry.place(), convert(entry.value())));
        }
      }
      return new Value.Mapping(entries, map.place());
    }
    throw ExpectNode.mismatch(
        node, "an item of a list needs a value (quote ~ and null to mean text)");
  }
}
