package dev.tend.gapi.yaml.inventory;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Problem;
import dev.tend.api.graph.Spelling;
import dev.tend.gapi.yaml.input.InputFiles;
import dev.tend.gapi.yaml.syntax.AnsibleVariablesParser;
import dev.tend.gapi.yaml.syntax.ProblemCollector;
import dev.tend.gapi.yaml.syntax.YamlNode;
import dev.tend.gapi.yaml.syntax.YamlTag;
import dev.tend.gapi.yaml.value.VariableTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** The folder {@code group_vars} or {@code host_vars}. A file is read when it is first needed. */
final class VariableFiles {
  private static final List<String> ENDINGS = List.of(".yml", ".yaml", ".json");
  private static final int MAX_DEPTH = 20;
  private static final int MAX_FILES = 10_000;
  private static final Pattern LOGIN_PASSWORD = Pattern.compile("ansible_(\\w+_)?pass(word)?");

  private final Path folder;
  private final InputFiles inputs;
  private final Set<String> names;
  private final Map<String, List<Map<String, YamlNode.Entry>>> read = new HashMap<>();

  VariableFiles(Path folder, InputFiles inputs) throws InvalidGraphException {
    this.folder = folder;
    this.inputs = inputs;
    names = inputs.list(folder);
  }

  static boolean hasKnownEnding(String name) {
    return ENDINGS.contains(name.substring(Math.max(0, name.lastIndexOf('.'))));
  }

  static Path withoutLinks(Path path) {
    try {
      return path.toRealPath();
    } catch (IOException missing) {
      return path.toAbsolutePath().normalize();
    }
  }

  /**
   * Whether a path without links holds the variables of any owner but the allowed ones. Other files
   * may lie here too, such as the keys and templates that variables name.
   */
  boolean isForOthers(Path path, Collection<String> owners, Collection<String> allowed) {
    Path top = withoutLinks(folder);
    if (top.startsWith(path)) {
      return !names.isEmpty();
    } else if (!path.startsWith(top)) {
      return false;
    }
    String first = path.getName(top.getNameCount()).toString();
    String name = path.getFileName().toString();
    boolean isDeclaration = name.equals(first) || !name.contains(".");
    return !allowed.contains(first)
        && !allowed.contains(withoutEnding(first))
        && (hasKnownEnding(name) || (isDeclaration && owners.contains(first)));
  }

  private static String withoutEnding(String name) {
    return hasKnownEnding(name) ? name.substring(0, name.lastIndexOf('.')) : name;
  }

  /** The variables of a group or host, weakest first. */
  List<Map<String, YamlNode.Entry>> of(String owner) throws InvalidGraphException {
    List<Map<String, YamlNode.Entry>> layers = read.get(owner);
    if (layers == null) {
      layers = new ArrayList<>();
      ProblemCollector problems = new ProblemCollector();
      for (Path file : filesOf(owner)) {
        String text = inputs.readUnsentText(file, Place.NOWHERE);
        var variables = AnsibleVariablesParser.parse(file.toString(), text, problems);
        layers.add(checked(variables.entries(), problems));
      }
      if (!problems.isEmpty()) {
        throw new InvalidGraphException(problems.toList());
      }
      read.put(owner, layers);
    }
    return layers;
  }

  /** As in Ansible, only the first of NAME, NAME.yml, NAME.yaml and NAME.json counts. */
  private String nameFor(String owner) {
    String name = owner;
    for (int i = 0; i < ENDINGS.size() && !names.contains(name); i++) {
      name = owner + ENDINGS.get(i);
    }
    return name;
  }

  /** Why each file or folder that looks like one of variables is read for none of the owners. */
  List<Problem> unread(Set<String> owners, String sort) {
    List<Problem> problems = new ArrayList<>();
    for (String name : names) {
      Path path = folder.resolve(name);
      String owner = withoutEnding(name);
      if (name.startsWith(".")
          || owners.contains(name)
          || !(hasKnownEnding(name) || Files.isDirectory(path))) {
        continue;
      }
      Place place = Place.of(path.toString());
      if (!owners.contains(owner)) {
        problems.add(
            new Problem(
                place,
                "this is not read, since the inventory has no %s \"%s\"%s"
                    .formatted(sort, owner, Spelling.hint(owner, owners))));
      } else if (!nameFor(owner).equals(name)) {
        problems.add(
            new Problem(place, "this is not read, since " + nameFor(owner) + " is; join the two"));
      }
    }
    return problems;
  }

  List<Path> filesOf(String owner) throws InvalidGraphException {
    String name = nameFor(owner);
    List<Path> files = new ArrayList<>();
    if (names.contains(name)) {
      collect(folder.resolve(name), 0, files);
    }
    for (String ending : ENDINGS) {
      // "git mv" leaves an empty folder in one checkout, which would then differ from all others.
      if (files.isEmpty() && name.equals(owner) && names.contains(owner + ending)) {
        throw new InvalidGraphException(
            Place.of(folder.resolve(name).toString()),
            "this folder holds no variables, and hides " + owner + ending + "; remove it");
      }
    }
    return files;
  }

  private void collect(Path path, int depth, List<Path> files) throws InvalidGraphException {
    if (depth > MAX_DEPTH || files.size() >= MAX_FILES) {
      throw new InvalidGraphException(
          Place.of(path.toString()),
          "variables may lie in 10,000 files, 20 folders deep; does a link lead in a circle?");
    } else if (!Files.isDirectory(path)) {
      files.add(path);
      return;
    }
    for (String name : inputs.list(path)) {
      boolean hasEnding = name.contains(".");
      if (!name.startsWith(".")
          && !name.endsWith("~")
          && (!hasEnding || (hasKnownEnding(name) && !Files.isDirectory(path.resolve(name))))) {
        collect(path.resolve(name), depth + 1, files);
      }
    }
  }

  /**
   * Refuses reserved names, drops those that Ansible itself sets, and makes secrets of Ansible's
   * login passwords, which are often written in plain text.
   */
  static Map<String, YamlNode.Entry> checked(
      Map<String, YamlNode.Entry> variables, ProblemCollector problems) {
    VariableTable.refuseReserved(variables, problems);
    Map<String, YamlNode.Entry> checked = new LinkedHashMap<>();
    for (YamlNode.Entry entry : variables.values()) {
      String name = entry.key();
      if (name.startsWith("ansible_") && LOGIN_PASSWORD.matcher(name).matches() && isText(entry)) {
        YamlNode secret = new YamlNode.Tagged(YamlTag.SECRET, entry.value(), entry.value().place());
        checked.put(name, new YamlNode.Entry(name, entry.place(), secret));
      } else if (!InventoryVariables.PROVIDED.contains(name)) {
        checked.put(name, entry);
      }
    }
    return checked;
  }

  private static boolean isText(YamlNode.Entry variable) {
    return variable.value() instanceof YamlNode.Scalar
        || (variable.value() instanceof YamlNode.Tagged it && it.tag() == YamlTag.ANSIBLE_TEMPLATE);
  }
}
