package dev.tend.gapi.yaml;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.api.graph.Graph;
import dev.tend.api.graph.Value;
import java.util.List;
import org.junit.jupiter.api.Test;

class IncludeTest extends GraphFolderFixture {
  private static String noop(String name) {
    return "resources: {noop: [{name: " + name + "}]}\n";
  }

  @Test
  void readsMatchesInOrderAndEachFileOnce() throws Exception {
    write("roles/b.yaml", noop("b") + "include: ../common.yaml");
    write("roles/a.yaml", noop("a") + "include: [../common.yaml]");
    write("roles/deep/c.yaml", noop("c"));
    write("roles/.#a.yaml", "an editor's lock");
    write("common.yaml", noop("common"));
    Graph graph = load("graph: g\ninclude: [roles/**/*.yaml, none/*.yaml, '*.yaml']\n" + noop("g"));
    assertThat(ids(graph))
        .containsExactly("noop[common]", "noop[a]", "noop[b]", "noop[c]", "noop[g]");
    assertThat(graph.resources().get(1).place().file()).isEqualTo(folder + "/roles/a.yaml");
  }

  @Test
  void includingFileBeatsIncludedAndLaterBeatsEarlier() throws Exception {
    write("common.yaml", "vars: {a: common, b: common, c: common}");
    write("hosts/here.yaml", "vars: {a: host, b: !template b.j2}");
    write("hosts/b.j2", "host");
    Graph graph =
        load(
            withValue("{a: g}", "[!var a, !var b, !var c]")
                + """
                include:
                - common.yaml
                - {path: !text "hosts/{{ facts.hostname }}.yaml", optional: true}
                - {path: hosts/other.yaml, optional: true}
                """);
    assertThat(field(graph, 0, "value")).isEqualTo(Value.of(List.of("g", "host", "common")));
  }

  @Test
  void namesTheChainOfALoop() throws Exception {
    write("a.yaml", "include: g.yaml");
    assertThat(problems("graph: g\ninclude: a.yaml"))
        .startsWith("a.yaml:1:10: the includes form a loop: g.yaml -> a.yaml -> g.yaml");
  }

  @Test
  void reportsEveryFaultyInclude() throws Exception {
    write("empty.yaml", "");
    write("typo.yaml", "resource: {}");
    assertThat(problems("graph: g\ninclude: [gone.yaml, empty.yaml, typo.yaml, '[a']"))
        .contains("g.yaml:2:11: cannot read gone.yaml: there is no such file")
        .contains("empty.yaml: the file is empty", "typo.yaml:1:1: a graph has no key \"resource\"")
        .contains("is no valid pattern");
  }

  @Test
  void refusesIncludesThatAreNestedTooDeeply() throws Exception {
    for (int i = 0; i <= 60; i++) {
      write(i + ".yaml", "include: [" + (i + 1) + ".yaml]");
    }
    assertThat(problems("graph: g\ninclude: [0.yaml]")).contains("50 deep").hasLineCount(1);
  }

  @Test
  void refusesTooManyIncludedFiles() throws Exception {
    for (int i = 0; i <= 10_000; i++) {
      write("many/" + i, "vars: {}");
    }
    assertThat(problems("graph: g\ninclude: ['many/*']")).contains("10,000 files").hasLineCount(1);
  }
}
