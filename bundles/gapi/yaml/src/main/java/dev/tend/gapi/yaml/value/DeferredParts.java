package dev.tend.gapi.yaml.value;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.gapi.yaml.syntax.YamlNode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Puts off the parts of a list or map until they are read. A host then neither fetches nor is sent
 * the secrets that lie next to those that it needs.
 */
public final class DeferredParts {
  /** Works out a part, given its dotted path. */
  public interface Opener {
    YamlNode open(String path, YamlNode part) throws InvalidGraphException;
  }

  private DeferredParts() {}

  public static boolean hasParts(YamlNode node) {
    return node instanceof YamlNode.Mapping || node instanceof YamlNode.Sequence;
  }

  /** The node must be a list or map. */
  public static YamlNode of(String path, YamlNode node, Opener opener) {
    YamlNode copy;
    if (node instanceof YamlNode.Mapping map) {
      Map<String, YamlNode.Entry> entries = new LinkedHashMap<>();
      for (YamlNode.Entry entry : map.entries().values()) {
        YamlNode part = defer(path + "." + entry.key(), entry.value(), opener);
        entries.put(entry.key(), new YamlNode.Entry(entry.key(), entry.place(), part));
      }
      copy = new YamlNode.Mapping(entries, node.place());
    } else {
      List<YamlNode> items = new ArrayList<>();
      for (YamlNode item : ((YamlNode.Sequence) node).items()) {
        items.add(defer(path + "." + items.size(), item, opener));
      }
      copy = new YamlNode.Sequence(items, node.place());
    }
    return node.expandedSize().fromAnsible() ? copy.asAnsible() : copy;
  }

  private static YamlNode defer(String path, YamlNode part, Opener opener) {
    return new YamlNode.Deferred(part.place(), () -> opener.open(path, part));
  }
}
