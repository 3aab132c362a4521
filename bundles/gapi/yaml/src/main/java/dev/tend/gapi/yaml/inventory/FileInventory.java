package dev.tend.gapi.yaml.inventory;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Problem;
import dev.tend.gapi.yaml.input.InputFiles;
import dev.tend.gapi.yaml.syntax.YamlNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;

/** An inventory's files, with the variables' folders beside them and beside the graph. */
final class FileInventory implements Inventory {
  private final List<Path> files;
  private final GroupTree tree;

  /** Each has the inventory's own folder, and then the graph's stronger one if that is another. */
  private final List<VariableFiles> groupFiles;

  private final List<VariableFiles> hostFiles;

  FileInventory(InventorySources sources, Path graphFolder, GroupTree tree, InputFiles inputs)
      throws InvalidGraphException {
    files = sources.files();
    this.tree = tree;
    groupFiles = foldersNamed("group_vars", sources.folder(), graphFolder, inputs);
    hostFiles = foldersNamed("host_vars", sources.folder(), graphFolder, inputs);
  }

  private static List<VariableFiles> foldersNamed(
      String name, Path inventoryFolder, Path graphFolder, InputFiles inputs)
      throws InvalidGraphException {
    Path own = inventoryFolder.resolve(name);
    Path shared = graphFolder.resolve(name);
    return VariableFiles.withoutLinks(own).equals(VariableFiles.withoutLinks(shared))
        ? List.of(new VariableFiles(own, inputs))
        : List.of(new VariableFiles(own, inputs), new VariableFiles(shared, inputs));
  }

  @Override
  public Path file() {
    return files.getFirst();
  }

  @Override
  public List<String> groupsOf(String host) {
    return tree.groupsOf(host);
  }

  @Override
  public Map<String, List<String>> groups() {
    return tree.members();
  }

  /** Even group_vars/all outranks what the inventory's own file says of any group. */
  @Override
  public List<Map<String, YamlNode.Entry>> layersOf(String host) throws InvalidGraphException {
    List<String> groups = tree.groupsOf(host);
    List<Map<String, YamlNode.Entry>> layers = new ArrayList<>();
    for (String group : groups) {
      layers.addAll(tree.variablesOfGroup(group));
    }
    for (VariableFiles folder : groupFiles) {
      layers.addAll(folder.of(ALL));
    }
    for (VariableFiles folder : groupFiles) {
      for (String group : groups.subList(1, groups.size())) {
        layers.addAll(folder.of(group));
      }
    }
    layers.addAll(tree.variablesOfHost(host));
    for (VariableFiles folder : hostFiles) {
      layers.addAll(folder.of(host));
    }
    return layers;
  }

  /** The {@code host_vars} beside the graph are left out: they also serve other inventories. */
  List<Problem> unreadFiles() {
    List<Problem> problems = new ArrayList<>();
    groupFiles.forEach(folder -> problems.addAll(folder.unread(groups().keySet(), "group")));
    problems.addAll(hostFiles.getFirst().unread(new LinkedHashSet<>(hosts()), "host"));
    return problems;
  }

  /** Whether a file or folder holds variables that are not this host's, by whatever link. */
  boolean isForOthers(Path path, String host) {
    Path real = VariableFiles.withoutLinks(path);
    return files.stream().anyMatch(file -> VariableFiles.withoutLinks(file).startsWith(real))
        || groupFiles.stream()
            .anyMatch(it -> it.isForOthers(real, groups().keySet(), groupsOf(host)))
        || hostFiles.stream().anyMatch(it -> it.isForOthers(real, hosts(), List.of(host)));
  }
}
