package dev.tend.gapi.yaml.inventory;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.gapi.yaml.input.InputFiles;
import dev.tend.gapi.yaml.syntax.YamlNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Hosts, their groups, and the variables that are declared for each. */
public sealed interface Inventory permits FileInventory, InventoryExcerpt {
  String ALL = "all";

  /** Reads an inventory, or the excerpt that an initiator has sent in its place. */
  static Inventory read(Path file, Place namedAt, InputFiles inputs) throws InvalidGraphException {
    if (Files.isDirectory(file)) {
      throw new InvalidGraphException(
          namedAt,
          "the inventory %s is a folder; name the file in it that lists the hosts, as in %s"
              .formatted(file, file.resolve("hosts.yml")));
    }
    String text = inputs.readUnsentText(file, namedAt);
    return InventoryExcerpt.isExcerpt(text)
        ? InventoryExcerpt.parse(file, text)
        : new FileInventory(file, InventoryParser.parse(file, text), inputs);
  }

  Path file();

  /** The hosts of each group and of its descendants, in Ansible's order. */
  Map<String, List<String>> groups();

  default List<String> hosts() {
    return groups().getOrDefault(ALL, List.of());
  }

  /** The sets of variables that apply to a host, weakest first. */
  List<Map<String, YamlNode.Entry>> layersOf(String host) throws InvalidGraphException;
}
