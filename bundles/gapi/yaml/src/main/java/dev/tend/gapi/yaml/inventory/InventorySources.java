package dev.tend.gapi.yaml.inventory;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.gapi.yaml.input.InputFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Where an inventory lies.
 *
 * @param folder the one that holds its {@code group_vars} and {@code host_vars}
 * @param files those that list its hosts, in the order of reading; at least one
 */
record InventorySources(Path folder, List<Path> files) {
  private static final int MAX_DEPTH = 20;
  private static final int MAX_PATHS = 10_000;
  private static final Set<String> SKIPPED = Set.of("group_vars", "host_vars", "vars_plugins");

  /** Ansible would read hosts from these too. They are taken so that the parser refuses them. */
  private static final List<String> FOREIGN_ENDINGS = List.of(".ini", ".toml", ".py", ".sh");

  /** The path names one file, or a folder of them. */
  static InventorySources find(Path path, Place namedAt, InputFiles inputs)
      throws InvalidGraphException {
    if (!Files.isDirectory(path)) {
      return new InventorySources(path.resolveSibling(""), List.of(path));
    }
    List<Path> found = new ArrayList<>();
    collect(path, 0, inputs, found);
    found.removeIf(Files::isDirectory);
    if (found.isEmpty()) {
      throw new InvalidGraphException(
          namedAt,
          "the inventory's folder %s has no file that lists hosts; add %s"
              .formatted(path, path.resolve("hosts.yml")));
    }
    return new InventorySources(path, found);
  }

  private static void collect(Path folder, int depth, InputFiles inputs, List<Path> found)
      throws InvalidGraphException {
    for (String name : inputs.list(folder)) {
      Path path = folder.resolve(name);
      if (depth > MAX_DEPTH || found.size() >= MAX_PATHS) {
        throw new InvalidGraphException(
            Place.of(path.toString()),
            "hosts may lie in 10,000 files, 20 folders deep; does a link lead in a circle?");
      } else if (name.startsWith(".") || name.endsWith("~") || SKIPPED.contains(name)) {
        continue;
      }
      if (Files.isDirectory(path)) {
        found.add(path);
        collect(path, depth + 1, inputs, found);
      } else if (!name.contains(".")
          || VariableFiles.hasKnownEnding(name)
          || FOREIGN_ENDINGS.stream().anyMatch(name::endsWith)) {
        found.add(path);
      }
    }
  }
}
