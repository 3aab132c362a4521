package dev.tend.gapi.yaml;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.api.gapi.GraphSource;
import dev.tend.api.graph.Collect;
import dev.tend.api.graph.Graph;
import dev.tend.api.graph.Value;
import dev.tend.api.machine.Machine;
import dev.tend.linux.LinuxMachine;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SharingTest extends GraphFolderFixture {
  @AutoClose private final LinuxMachine machine = new LinuxMachine();

  @Override
  public boolean watching() {
    return true;
  }

  @Override
  public Machine machine() {
    return machine;
  }

  private static List<String> gaps(Graph graph) {
    return graph.sharing().gaps().stream()
        .map(gap -> gap.resource().map(it -> it.id().toString()).orElse("?"))
        .toList();
  }

  @Test
  void exportsAreKeptApartAndLoseTheirMark() throws Exception {
    Graph graph =
        load(
            """
            graph: g
            resources:
              file:
              - {name: "@@a/b @@", meta: {retry: 1}}
              - {name: !text "@@{{ item }}", each: [x, y], when: item != "y"}
              - {name: x}
            """);
    assertThat(ids(graph)).containsExactly("file[x]");
    assertThat(graph.sharing().exports())
        .extracting(it -> it.id().name())
        .containsExactly("a/b @@", "x");
    assertThat(graph.sharing().exports().getFirst().meta().get("retry")).contains(Value.of(1));
    assertThat(graph.sharing().facts()).isEmpty();
  }

  @Test
  void readsCollectsInEverySpelling() throws Exception {
    List<Collect> collects =
        load("""
        graph: g
        resources:
          noop: [{name: a}, {name: gone, when: no}]
        collect:
        - {type: File, pattern: /in/, host: web*, name: "?", notify: "noop[a]", after: "noop[gone]"}
        - {res: service, pattern: ignored}
        - {kind: file, pattern: ''}
        - {kind: file, pattern: /in/, allow: [owner, mode]}
        - {kind: exec, when: 1 > 2, host: !var undefined}
        """)
            .sharing()
            .collects();
    assertThat(collects)
        .map(it -> it.kind() + " " + it.host() + " " + it.name() + " " + it.folder().isPresent())
        .containsExactly("file web* ? true", "svc * * true", "file * * false", "file * * true");
    assertThat(collects.getLast().allowed()).containsExactly("owner", "mode");
    assertThat(collects.getFirst().folder()).contains(Path.of("/in"));
    assertThat(collects.getFirst().fields()).isEqualTo(Value.of(Map.of("dirname", "/in/")));
    assertThat(collects.getFirst().ties())
        .map(tie -> tie.other() + " " + tie.type() + " " + tie.otherIsFirst())
        .containsExactly("noop[a] NOTIFY false");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
          resources: {file: [{name: "@@"}]} => this export has no name
          resources: {file: [{name: "@@a", notify: "noop[b]"}]} => an export cannot have "notify"
          resources: {file: [{name: !var item, each: ["@@a"]}]} => a value cannot supply the @@
          edges: [{from: "file[@@a]", to: "noop[b]"}] => an edge cannot name an export
          collect: [file] => a collect must be a map
          collect: [{pattern: /a/}] => this collect has no kind
          collect: [{kind: file, hots: a}] => did you mean "host"
          collect: [{kind: file, host: ~}] => a collect's host must be text
          collect: [{kind: file, pattern: "*.conf"}] => must start and end with /
          collect: [{kind: file, pattern: !text "{{ '' }}"}] => this pattern is blank
          collect: [{kind: file, allow: owner}] => allow widens a pattern
          share: [prot] => did you mean "port"
          share: [facts] => the facts are always shared
          share: [made] => "made" holds a secret
          share: [peers] => they decide what this host puts there
          hostname: !world name => the hostname cannot come from the World
          include: !world missing => the World has no key "missing"
          include: !world {key: a, defualt: b} => !world takes KEY
          """)
  void explainsMistakes(String text, String complaint) throws Exception {
    String vars = "{port: 1, key: !secret pssst, made: [!text '{{ key }}'], peers: !var hosts}";
    assertThat(problems("graph: g\n" + text + "\nvars: " + vars))
        .contains(complaint)
        .doesNotContain("pssst")
        .hasLineCount(1);
  }

  @Test
  void aStringIsDataAndItsDefaultIsForAMissingKeyOnly() throws Exception {
    world.strings.putAll(Map.of("k1", "{{ 1 + 1 }}", "empty", ""));
    assertThat(valueOf("{n: 1}", "!world k{{ n }}")).hasToString("{{ 1 + 1 }}");
    assertThat(valueOf("{}", "!world {key: empty, default: d}")).hasToString("");
    assertThat(valueOf("{}", "!world {key: k2, default: d}")).hasToString("d");
    assertThat(load(withValue("{}", "!world k2")).sharing().gaps())
        .singleElement()
        .matches(gap -> gap.lack().message().contains("no key \"k2\""));
    world.reached = false;
    assertThat(gaps(load(withValue("{}", "!world {key: k2, default: d}"))))
        .containsExactly("noop[a]");
  }

  @Test
  void hostsHoldsTheOthersAndThisHostAsItIsNow() throws Exception {
    String graph =
        withValue(
                "{port: 80, hidden: 1}",
                "!text '{% for h in hosts.values() %}{{ h.name }}={{ h.vars }};{% endfor %}'")
            + "share: port";
    world.hosts.put("a", Value.Mapping.of(Map.of("vars", Map.of("port", "{{ hidden }}"))));
    world.hosts.put("b", Value.Mapping.of(Map.of("vars", "malformed")));
    world.hosts.put("here", Value.Mapping.of(Map.of("vars", Map.of("port", 1))));
    assertThat(field(load(graph), 0, "value")).hasToString("here={'port': 80};");
    world.shared = true;
    assertThat(field(load(), 0, "value"))
        .hasToString("a={'port': '{{ hidden }}'};b={};here={'port': 80};");
    assertThat(load().sharing().facts().orElseThrow().get("vars"))
        .contains(Value.of(Map.of("port", 80)));
  }

  @Test
  void onlyWhatNeedsAnUnreachedWorldIsLeftOut() throws Exception {
    world.shared = true;
    world.reached = false;
    write("defaults.yaml", "vars: {role: none}");
    Graph graph =
        load(
            """
            graph: g
            include: [defaults.yaml, !world file]
            resources:
              noop:
              - {name: free}
              - {name: reads, comment: !text "{{ hosts | default(1) }}", before: "noop[free]"}
              - {name: guarded, when: !world flag, comment: !ref wrong}
              - {name: doubted, comment: !var role}
              - {name: !var item.key, each: !var hosts}
              - {name: "@@out", comment: !world text}
            """);
    assertThat(ids(graph)).containsExactly("noop[free]");
    assertThat(gaps(graph))
        .containsExactly("noop[reads]", "noop[guarded]", "noop[doubted]", "noop[@@out]", "?", "?");
    assertThat(edges(graph)).containsExactly("noop[reads] PLAIN noop[free]");
  }

  @Test
  void watchesOnlyWhatTheGraphReads() throws Exception {
    world.shared = true;
    world.strings.put("k", "v");
    write(graphFile, withValue("{unused: !var hosts}", "!world k"));
    try (GraphSource source = new YamlGapi().open(this)) {
      var _ = source.graph();
      assertThat(world.watched).containsExactly("k");
      write(graphFile, withValue("{}", "!var hosts"));
      var _ = source.graph();
      assertThat(world.watched).containsExactly("(hosts)");
    }
    assertThat(world.watched).isEmpty();
  }
}
