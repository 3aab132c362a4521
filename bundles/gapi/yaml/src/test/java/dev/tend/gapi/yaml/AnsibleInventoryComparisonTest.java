package dev.tend.gapi.yaml;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.api.gapi.GraphSource;
import dev.tend.api.gapi.HostInventory;
import dev.tend.gapi.yaml.syntax.DocumentParser;
import dev.tend.gapi.yaml.syntax.ExpectNode;
import dev.tend.gapi.yaml.syntax.ProblemCollector;
import dev.tend.gapi.yaml.syntax.YamlNode;
import dev.tend.kit.json.JsonObject;
import dev.tend.kit.json.JsonWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Compares with the real ansible-inventory. One generated inventory holds many small ones, so that
 * the program, which takes a second to start, runs only twice.
 */
class AnsibleInventoryComparisonTest extends InventoryFixture {
  private static final List<String> NAMES = List.of("a", "b", "c", "d", "e", "f");
  private static final int SITES = 25;

  private final Random random = new Random(7);
  private int lastValue;

  @Test
  void eachHostHasTheGroupsAndVariablesThatAnsibleGivesIt() throws Exception {
    generate();
    String listed = ansibleInventory("--list");
    write("listed/hosts.json", listed);
    write("exported/hosts.json", ansibleInventory("--list", "--export"));
    YamlNode.Mapping ansible =
        DocumentParser.parseMap("a.json", listed, "", new ProblemCollector());

    Map<String, Map<String, String>> expected = expectedOf(ansible);
    assertThat(expected).hasSizeGreaterThan(4 * SITES);
    assertThat(variablesByHost("inv")).isEqualTo(expected);
    graphFile = "elsewhere/g.yaml";
    assertThat(variablesByHost("../listed/hosts.json")).isEqualTo(expected);
    // An export joins a group's files with its inline variables, and so may change which one wins.
    Map<String, Map<String, String>> exported = variablesByHost("../exported/hosts.json");
    expected.forEach((name, variables) -> {
      assertThat(exported.get(name).keySet()).isEqualTo(variables.keySet());
      assertThat(exported.get(name).get("inline")).isEqualTo(variables.get("inline"));
    });
  }

  private void generate() throws IOException {
    Map<String, Object> root = new LinkedHashMap<>();
    root.put(
        "all",
        Map.of("vars", inlineVariables(), "hosts", Map.of("alone", Map.of(), "s0h0", Map.of())));
    root.put(
        "ungrouped",
        Map.of(
            "vars",
            inlineVariables(),
            "hosts",
            Map.of("s1h0", Map.of(), "[fd00::1]:2200", Map.of())));
    write("inv/group_vars/all.yml", JsonWriter.toText(Map.of("a", "all", "b", "all")));
    write("group_vars/all.yml", JsonWriter.toText(Map.of("b", "graph", "c", "graph")));
    writeFiles("group_vars", "ungrouped");
    for (int site = 0; site < SITES; site++) {
      List<String> groups =
          new ArrayList<>(Stream.of("A", "b", "c", "d_", "e").map(("s" + site)::concat).toList());
      Collections.shuffle(groups, random);
      for (int i = 0; i < groups.size(); i++) {
        root.put(groups.get(i), group("s" + site, groups.subList(i + 1, groups.size())));
        writeFiles("group_vars", groups.get(i));
      }
      for (String name : List.of("h0", "h1", "h2", "r09", "xb")) {
        writeFiles("host_vars", "s" + site + name);
      }
    }
    Map<String, Object> later = new LinkedHashMap<>();
    for (String name : List.copyOf(root.keySet())) {
      if (random.nextInt(3) == 0) {
        later.put(name, root.remove(name));
      }
    }
    write("inv/hosts.yml", JsonWriter.toText(root));
    write("inv/more/hosts", JsonWriter.toText(later));
    write("inv/README.md", "Not an inventory.");
  }

  private Map<String, Object> group(String site, List<String> possibleChildren) {
    Map<String, Object> hosts = new LinkedHashMap<>();
    for (String name : List.of("h0", "h1:2222", "h[1:2]", "r[07:11:2]", "x[a:b]:22")) {
      if (random.nextInt(3) == 0) {
        hosts.put(site + name, random.nextBoolean() ? variablesOfOneLayer() : JsonObject.NULL);
      }
    }
    Map<String, Object> children = new LinkedHashMap<>();
    for (String child : possibleChildren) {
      if (random.nextInt(3) == 0) {
        children.put(child, Map.of("vars", inlineVariables()));
      }
    }
    Map<String, Object> vars = inlineVariables();
    if (random.nextInt(3) == 0) {
      vars.put("ansible_group_priority", random.nextInt(4));
    }
    return Map.of("hosts", hosts, "children", children, "vars", vars);
  }

  private Map<String, Object> inlineVariables() {
    Map<String, Object> variables = variablesOfOneLayer();
    variables.put("inline", "v" + ++lastValue);
    return variables;
  }

  private Map<String, Object> variablesOfOneLayer() {
    Map<String, Object> variables = new LinkedHashMap<>();
    NAMES.stream()
        .filter(_ -> random.nextInt(4) == 0)
        .forEach(name -> variables.put(name, "v" + ++lastValue));
    return variables;
  }

  /** Beside the inventory, and beside the graph. */
  private void writeFiles(String parent, String owner) throws IOException {
    writeFilesAt("inv/" + parent + "/" + owner);
    writeFilesAt(parent + "/" + owner);
  }

  /** Several may be written for one name, and some are of a sort that is passed over. */
  private void writeFilesAt(String stem) throws IOException {
    List<String> names =
        random.nextBoolean()
            ? List.of("", ".yml", ".yaml", ".json")
            : List.of(
                ".yml",
                "/b.yml",
                "/a.json",
                "/B",
                "/c/x.yaml",
                "/.h.yml",
                "/z~",
                "/z.txt",
                "/z.d/x.yml");
    for (String name : names) {
      if (random.nextInt(4) == 0) {
        write(stem + name, JsonWriter.toText(variablesOfOneLayer()));
      }
    }
    // Tend refuses a folder that hides a file and holds no variables itself.
    if (Files.isDirectory(folder.resolve(stem)) && Files.exists(folder.resolve(stem + ".yml"))) {
      write(stem + "/m.yml", JsonWriter.toText(variablesOfOneLayer()));
    }
  }

  private String ansibleInventory(String... flags) throws Exception {
    List<String> words =
        new ArrayList<>(
            List.of("ansible-inventory", "-i", "inv", "--playbook-dir", ".", "--output", "out"));
    words.addAll(List.of(flags));
    ProcessBuilder command =
        new ProcessBuilder(words).directory(folder.toFile()).redirectErrorStream(true);
    command
        .environment()
        .putAll(
            Map.of(
                "HOME", folder.toString(), "ANSIBLE_HOME", folder.toString(), "LC_ALL", "C.UTF-8"));
    Process process = command.start();
    process.getOutputStream().close();
    String said = process.inputReader().readAllAsString();
    assertThat(process.waitFor()).as(said).isZero();
    return Files.readString(folder.resolve("out"));
  }

  private static Map<String, Map<String, String>> expectedOf(YamlNode.Mapping listed) {
    Map<String, Map<String, String>> hosts = new TreeMap<>();
    var hostvars = (YamlNode.Mapping) ((YamlNode.Mapping) listed.get("_meta")).get("hostvars");
    for (YamlNode.Entry each : hostvars.entries().values()) {
      Map<String, String> variables = new TreeMap<>();
      ((YamlNode.Mapping) each.value())
          .entries()
          .forEach((name, it) -> variables.put(name, it.value().toString()));
      List<String> groups =
          listed.entries().keySet().stream()
              .filter(it -> !it.equals("all") && holds(listed, it, each.key()))
              .sorted()
              .toList();
      variables.put("group_names", String.join(",", groups));
      hosts.put(each.key(), variables);
    }
    return hosts;
  }

  private static boolean holds(YamlNode.Mapping listed, String name, String member) {
    return listed.get(name) instanceof YamlNode.Mapping group
        && (ExpectNode.oneOrMore(group.get("hosts")).stream()
                .anyMatch(it -> it.toString().equals(member))
            || ExpectNode.oneOrMore(group.get("children")).stream()
                .anyMatch(it -> holds(listed, it.toString(), member)));
  }

  private Map<String, Map<String, String>> variablesByHost(String file) throws Exception {
    write(
        graphFile,
        """
        graph: g
        inventory: %s
        resources:
          noop:
          - name: !var item
            each: [a, b, c, d, e, f, inline, ansible_port, ansible_group_priority]
            when: item in hostvars[inventory_hostname]
            value: !text "{{ hostvars[inventory_hostname][item] }}"
          - {name: group_names, value: !text "{{ group_names | join(',') }}"}
        """
            .formatted(file));
    Map<String, Map<String, String>> hosts = new TreeMap<>();
    try (GraphSource source = new YamlGapi().open(this)) {
      HostInventory inventory = source.inventory().orElseThrow();
      for (String each : inventory.hosts()) {
        Map<String, String> variables = new TreeMap<>();
        inventory
            .graphOf(each)
            .resources()
            .forEach(it ->
                variables.put(it.id().name(), it.fields().get("value").orElseThrow().toString()));
        hosts.put(each, variables);
      }
    }
    return hosts;
  }
}
