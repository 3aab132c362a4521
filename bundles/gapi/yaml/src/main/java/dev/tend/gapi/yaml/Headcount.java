package dev.tend.gapi.yaml;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.gapi.yaml.syntax.Node;
import dev.tend.gapi.yaml.value.Scope;
import java.util.ArrayList;
import java.util.List;

/** Counts a graph's resources before any is made, so that too many never fill the memory. */
final class Headcount {
  private static final int MOST = 1_000_000;

  private Headcount() {}

  /** What is malformed is passed over, since reading it will say so. */
  static void limit(List<Node.Mapping> files, Scope scope) throws InvalidGraphException {
    long count = 0;
    for (Node.Mapping file : files) {
      for (Node item : itemsOf(file)) {
        count += instancesOf(item, scope);
        if (count > MOST) {
          throw new InvalidGraphException(
              item.place(), "with this, the graph has more than 1,000,000 resources; split it");
        }
      }
    }
  }

  private static List<Node> itemsOf(Node.Mapping file) {
    List<Node> items = new ArrayList<>();
    for (String key : ResourceReader.SPELLINGS) {
      if (file.get(key) instanceof Node.Mapping kinds) {
        for (Node.Entry kind : kinds.entries().values()) {
          if (kind.value() instanceof Node.Sequence list) {
            items.addAll(list.items());
          }
        }
      }
    }
    return items;
  }

  private static int instancesOf(Node item, Scope scope) {
    Node each = item instanceof Node.Mapping resource ? resource.get("each") : null;
    if (each == null) {
      return 1;
    }
    try {
      Node items = scope.resolve(each);
      if (items instanceof Node.Mapping map) {
        return map.entries().size();
      }
      return items instanceof Node.Sequence list ? list.items().size() : 0;
    } catch (InvalidGraphException reportedWhenRead) {
      return 0;
    }
  }
}
