package dev.tend.gapi.yaml.inventory;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Spelling;
import dev.tend.gapi.yaml.syntax.AnsibleVariablesParser;
import dev.tend.gapi.yaml.syntax.ExpectNode;
import dev.tend.gapi.yaml.syntax.ProblemCollector;
import dev.tend.gapi.yaml.syntax.YamlNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads Ansible's YAML inventory, and what {@code ansible-inventory --list} prints. The second has
 * lists of names where the first has maps, and keeps the hosts' variables under {@code _meta}.
 */
final class InventoryParser {
  private static final List<String> KEYS = List.of("hosts", "children", "vars");
  private static final String META = "_meta";
  private static final String PRIORITY = "ansible_group_priority";
  private static final Pattern INI_SECTION = Pattern.compile("(?m)^\\[[\\w.:-]+][ \\t]*\\r?$");

  private final ProblemCollector problems = new ProblemCollector();
  private final GroupTree tree;

  private InventoryParser(Path file) {
    tree = new GroupTree(Place.of(file.toString()));
  }

  /** Joins the texts of an inventory's files, of which a later one wins. */
  static GroupTree parse(Path inventory, Map<Path, String> texts) throws InvalidGraphException {
    InventoryParser parser = new InventoryParser(inventory);
    for (Map.Entry<Path, String> file : texts.entrySet()) {
      parser.readGroups(parser.rootOf(file.getKey(), file.getValue()));
    }
    if (!parser.problems.isEmpty()) {
      throw new InvalidGraphException(parser.problems.toList());
    }
    parser.tree.complete();
    return parser.tree;
  }

  private YamlNode.Mapping rootOf(Path file, String text) throws InvalidGraphException {
    if (text.startsWith("#!")) {
      throw needsConversion(file, "a script");
    }
    YamlNode.Mapping root;
    try {
      root = AnsibleVariablesParser.parse(file.toString(), text, problems);
    } catch (InvalidGraphException notYaml) {
      boolean isNamedAsYaml = VariableFiles.hasKnownEnding(file.toString());
      boolean hasKeys = Pattern.compile("(?m)^[^#;=\\n]*:\\s").matcher(text).find();
      boolean isIni = INI_SECTION.matcher(text).find() || (!isNamedAsYaml && !hasKeys);
      throw isIni && !text.startsWith("$ANSIBLE_VAULT") ? needsConversion(file, "INI") : notYaml;
    }
    if (root.get("plugin") instanceof YamlNode.Scalar) {
      throw needsConversion(file, "the settings of a plugin");
    }
    return root;
  }

  private static InvalidGraphException needsConversion(Path file, String what) {
    return new InvalidGraphException(
        Place.of(file.toString()),
        "this inventory is %s, and Tend reads YAML or JSON; convert it: ansible-inventory -i %s --list --export --yaml --output %s"
            .formatted(what, file, file.resolveSibling("converted.yaml")));
  }

  private void readGroups(YamlNode.Mapping root) throws InvalidGraphException {
    for (YamlNode.Entry group : root.entries().values()) {
      if (KEYS.contains(group.key()) && !isShapedLikeGroup(group.value())) {
        problems.add(
            group.place(), '"' + group.key() + "\" belongs inside a group; put \"all:\" above it");
      } else if (!group.key().equals(META)) {
        readGroup(group);
      }
    }
    if (root.get(META) instanceof YamlNode.Mapping meta) {
      for (YamlNode.Entry host : entriesOf(meta.get("hostvars"), "hostvars").values()) {
        if (tree.hasHost(host.key())) {
          tree.addHostVariables(host.key(), variables(host.value(), "a host's variables"));
        }
      }
    }
  }

  private static boolean isShapedLikeGroup(YamlNode node) {
    return node instanceof YamlNode.Mapping map && KEYS.containsAll(map.entries().keySet());
  }

  private void readGroup(YamlNode.Entry group) throws InvalidGraphException {
    String name = group.key();
    tree.addGroup(name, group.place());
    if (group.value() instanceof YamlNode.Sequence) {
      readHosts(name, group.value());
      return;
    }
    for (YamlNode.Entry part : entriesOf(group.value(), "the group \"" + name + '"').values()) {
      switch (part.key()) {
        case "hosts" -> readHosts(name, part.value());
        case "vars" -> readGroupVariables(name, part.value());
        case "children" -> {
          for (YamlNode.Entry child : membersOf(part.value(), "children")) {
            readGroup(child);
            tree.addChild(name, child.key());
          }
        }
        default ->
            problems.add(
                part.place(),
                "the group \"%s\" has no key \"%s\"%s"
                    .formatted(name, part.key(), Spelling.hint(part.key(), KEYS)));
      }
    }
  }

  private void readGroupVariables(String group, YamlNode vars) {
    Map<String, YamlNode.Entry> variables = variables(vars, "vars");
    YamlNode.Entry priority = variables.remove(PRIORITY);
    if (priority != null) {
      if (priority.value() instanceof YamlNode.Scalar it && it.text().matches("[-+]?\\d{1,9}")) {
        tree.setPriority(group, Integer.parseInt(it.text()));
      } else {
        problems.add(priority.place(), PRIORITY + " must be a whole number, such as 10");
      }
    }
    tree.addGroupVariables(group, variables);
  }

  private void readHosts(String group, YamlNode hosts) throws InvalidGraphException {
    for (YamlNode.Entry written : membersOf(hosts, "hosts")) {
      Place place = written.place();
      if (written.key().isEmpty() || written.key().chars().anyMatch(c -> c <= ' ')) {
        problems.add(
            place,
            "a host's name is one word; put each on a line of its own, with a colon after it");
        continue;
      }
      HostRange range = HostRange.parse(written.key(), place);
      Map<String, YamlNode.Entry> variables = variables(written.value(), "a host's variables");
      for (String host : range.names()) {
        // As in Ansible, a port counts only where the host is first named.
        boolean takesPort = !range.port().isEmpty() && !tree.hasHost(host);
        tree.addHost(group, host, place);
        if (takesPort) {
          YamlNode.Entry port = YamlNode.Entry.ofText("ansible_port", place, range.port());
          tree.addHostVariables(host, Map.of(port.key(), port));
        }
        tree.addHostVariables(host, variables);
      }
    }
  }

  /** Hosts and children are the keys of a map, the items of a list, or one name. */
  private Collection<YamlNode.Entry> membersOf(YamlNode members, String key) {
    if (members instanceof YamlNode.Mapping map) {
      return map.entries().values();
    }
    List<YamlNode.Entry> entries = new ArrayList<>();
    for (YamlNode member : ExpectNode.oneOrMore(members)) {
      if (member instanceof YamlNode.Scalar name) {
        entries.add(new YamlNode.Entry(name.text(), name.place(), new YamlNode.Null(name.place())));
      } else {
        problems.add(
            ExpectNode.mismatch(member, key + " takes names, each as \"NAME:\" with no dash"));
      }
    }
    return entries;
  }

  private Map<String, YamlNode.Entry> variables(YamlNode map, String what) {
    return VariableFiles.checked(entriesOf(map, what), problems);
  }

  private Map<String, YamlNode.Entry> entriesOf(@Nullable YamlNode node, String what) {
    if (node instanceof YamlNode.Mapping map) {
      return map.entries();
    } else if (node != null && !(node instanceof YamlNode.Null)) {
      problems.add(ExpectNode.mismatch(node, what + " must be a map"));
    }
    return Map.of();
  }
}
