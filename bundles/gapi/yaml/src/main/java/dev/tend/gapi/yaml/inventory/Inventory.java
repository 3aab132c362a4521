package dev.tend.gapi.yaml.inventory;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.gapi.yaml.input.InputFiles;
import dev.tend.gapi.yaml.syntax.YamlNode;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Hosts, their groups, and the variables that are declared for each. */
public sealed interface Inventory permits FileInventory, InventoryExcerpt {
  String ALL = "all";

  /**
   * Reads an inventory's file or folder, or the excerpt that an initiator has sent in its place.
   *
   * @param graph the graph's file, beside which more variables may lie
   */
  static Inventory read(Path path, Place namedAt, Path graph, InputFiles inputs)
      throws InvalidGraphException {
    InventorySources sources = InventorySources.find(path, namedAt, inputs);
    Map<Path, String> texts = new LinkedHashMap<>();
    for (Path file : sources.files()) {
      String text = inputs.readUnsentText(file, namedAt);
      if (InventoryExcerpt.isExcerpt(text)) {
        return InventoryExcerpt.parse(file, text);
      }
      texts.put(file, text);
    }
    return new FileInventory(
        sources, graph.resolveSibling(""), InventoryParser.parse(path, texts), inputs);
  }

  /** The file that lists the hosts, or the first of several. */
  Path file();

  /** The hosts of each group and of its descendants, in Ansible's order. */
  Map<String, List<String>> groups();

  default List<String> hosts() {
    return groups().getOrDefault(ALL, List.of());
  }

  /** The groups that hold a host, directly or through a child. */
  List<String> groupsOf(String host);

  /** The sets of variables that apply to a host, weakest first. */
  List<Map<String, YamlNode.Entry>> layersOf(String host) throws InvalidGraphException;
}
