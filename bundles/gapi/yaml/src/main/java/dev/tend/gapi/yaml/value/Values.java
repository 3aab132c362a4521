package dev.tend.gapi.yaml.value;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Value;
import dev.tend.gapi.yaml.syntax.Expect;
import dev.tend.gapi.yaml.syntax.Extent;
import dev.tend.gapi.yaml.syntax.Node;
import java.util.ArrayList;
import java.util.List;

/** Turns resolved nodes into the graph's values, of which one graph may have only so many. */
public final class Values {
  private long made;

  public Value of(Node node) throws InvalidGraphException {
    made += node.extent().values();
    if (made > Extent.MOST_VALUES) {
      throw Extent.tooMany(Place.of(node.place().file()));
    }
    return convert(node);
  }

  static Value convert(Node node) throws InvalidGraphException {
    if (node instanceof Node.Scalar scalar) {
      return new Value.Text(scalar.text(), scalar.secret(), scalar.place(), scalar.secretParts());
    } else if (node instanceof Node.Opaque opaque) {
      return opaque.value();
    } else if (node instanceof Node.Sequence list) {
      List<Value> items = new ArrayList<>(list.items().size());
      for (Node item : list.items()) {
        items.add(convert(item));
      }
      return new Value.Sequence(items, list.place());
    } else if (node instanceof Node.Mapping map) {
      List<Value.Entry> entries = new ArrayList<>(map.entries().size());
      for (Node.Entry entry : map.entries().values()) {
        if (!(entry.value() instanceof Node.Null)) {
          entries.add(new Value.Entry(entry.key(), entry.place(), convert(entry.value())));
        }
      }
      return new Value.Mapping(entries, map.place());
    }
    throw Expect.mismatch(node, "an item of a list needs a value (quote ~ and null to mean text)");
  }
}
