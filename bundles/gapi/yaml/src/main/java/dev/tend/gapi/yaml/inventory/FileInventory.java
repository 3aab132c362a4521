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

/** An inventory's file, with the {@code group_vars} and {@code host_vars} beside it. */
final class FileInventory implements Inventory {
  private final Path file;
  private final GroupTree tree;
  private final VariableFiles groupFiles;
  private final VariableFiles hostFiles;

  FileInventory(Path file, GroupTree tree, InputFiles inputs) throws InvalidGraphException {
    this.file = file;
    this.tree = tree;
    groupFiles = new VariableFiles(file.resolveSibling("group_vars"), inputs);
    hostFiles = new VariableFiles(file.resolveSibling("host_vars"), inputs);
  }

  @Override
  public Path file() {
    return file;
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
    for (String group : groups) {
      layers.addAll(groupFiles.of(group));
    }
    layers.addAll(tree.variablesOfHost(host));
    layers.addAll(hostFiles.of(host));
    return layers;
  }

  List<Problem> unreadFiles() {
    List<Problem> problems = new ArrayList<>(groupFiles.unread(groups().keySet(), "group"));
    problems.addAll(hostFiles.unread(new LinkedHashSet<>(hosts()), "host"));
    return problems;
  }

  /** Whether a file or folder holds variables that are not this host's, by whatever link. */
  boolean isForOthers(Path path, String host) {
    Path real = VariableFiles.withoutLinks(path);
    return VariableFiles.withoutLinks(file).startsWith(real)
        || groupFiles.isForOthers(real, groups().keySet(), tree.groupsOf(host))
        || hostFiles.isForOthers(real, hosts(), List.of(host));
  }
}
