package dev.tend.gapi.yaml;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.gapi.yaml.syntax.YamlNode;
import dev.tend.gapi.yaml.value.VariableScope;
import java.util.ArrayList;
import java.util.List;

/** Counts a graph's resources before any is made, so that too many never fill the memory. */
final class ResourceCountLimit {
  private static final int MAX_RESOURCES = 1_000_000;

  private ResourceCountLimit() {}

  /** Malformed resources are skipped here, because {@link ResourceReader} reports them. */
  static void check(List<YamlNode.Mapping> files, VariableScope scope)
      throws InvalidGraphException {
    long count = 0;
    for (YamlNode.Mapping file : files) {
      for (YamlNode item : itemsOf(file)) {
        count += instancesOf(item, scope);
        if (count > MAX_RESOURCES) {
          throw new InvalidGraphException(
              item.place(), "with this, the graph has more than 1,000,000 resources; split it");
        }
      }
    }
  }

  private static List<YamlNode> itemsOf(YamlNode.Mapping file) {
    List<YamlNode> items = new ArrayList<>();
    for (String key : ResourceReader.SPELLINGS) {
      if (file.get(key) instanceof YamlNode.Mapping kinds) {
        for (YamlNode.Entry kind : kinds.entries().values()) {
          if (kind.value() instanceof YamlNode.Sequence list) {
            items.addAll(list.items());
          }
        }
      }
    }
    return items;
  }

  private static int instancesOf(YamlNode item, VariableScope scope) {
    YamlNode each = item instanceof YamlNode.Mapping resource ? resource.get("each") : null;
    if (each == null) {
      return 1;
    }
    try {
      YamlNode items = scope.resolve(each);
      if (items instanceof YamlNode.Mapping map) {
        return map.entries().size();
      }
      return items instanceof YamlNode.Sequence list ? list.items().size() : 0;
    } catch (InvalidGraphException reportedWhenRead) {
      return 0;
    }
  }
}
