package dev.tend.gapi.yaml;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.api.Bytes;
import dev.tend.api.graph.Graph;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.ResourceId;
import dev.tend.api.graph.Value;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class GraphFormatTest extends GraphFolderFixture {
  @Test
  void keepsScalarsAsTypedAndLeavesNullsOut() throws Exception {
    Graph graph =
        load(
            """
            ---
            graph: g
            resources:
              file:
              - meta: {limit: .inf, poll: ~}
                name: a b@c
                mode: 0741
                content: ''
                force: no
                owner:
                group: "null"
              exec:
            collect: []
            edges:
            remote: ''
            comment: last
            """);
    assertThat(ids(graph)).containsExactly("file[a b@c]");
    assertThat(graph.resources().getFirst().meta()).isEqualTo(Value.of(Map.of("limit", ".inf")));
    assertThat(graph.resources().getFirst().fields())
        .isEqualTo(Value.of(Map.of("mode", "0741", "content", "", "force", "no", "group", "null")));
    assertThat(signals).hasValue(1);
  }

  @Test
  void givesEveryKeyAndValueItsPlace() throws Exception {
    Value.Entry entry =
        load(withValue("", "x")).resources().getFirst().fields().entries().getFirst();
    assertThat(entry.place()).isEqualTo(new Place(arguments().getFirst(), 5, 5));
    assertThat(entry.value().place()).isEqualTo(new Place(arguments().getFirst(), 5, 12));
  }

  @Test
  void acceptsOldSpellingsAndKindsInAnyCase() throws Exception {
    Graph graph =
        load(
            """
            graph: g
            hostname: h1
            types:
              File: [{name: A}]
              service: [{name: b}]
            edges:
            - {name: e, from: {type: FILE, name: A}, to: {res: Service, name: b}}
            """);
    assertThat(graph.hostname()).contains("h1");
    assertThat(ids(graph)).containsExactly("file[A]", "svc[b]");
    assertThat(edges(graph)).containsExactly("file[A] PLAIN svc[b]");
  }

  @Test
  void laterEdgeReplacesEarlierButShorthandStillNotifies() throws Exception {
    Graph graph =
        load(
            """
            graph: g
            resources:
              n:
              - name: a
                notify: n[c]
                before: ["n[b]", "n[d]"]
              - {name: b, after: "n[c]"}
              - {name: c}
              - {name: d, subscribe: "n[b]"}
            edges:
            - {from: "n[a]", to: "n[b]", notify: yes}
            - {from: "n[a]", to: "n[b]", notify: false}
            - {from: "n[a]", to: "n[c]", notify: false}
            """);
    assertThat(edges(graph))
        .containsExactlyInAnyOrder(
            "n[a] ORDER n[b]",
            "n[a] NOTIFY n[c]",
            "n[a] PLAIN n[d]",
            "n[c] PLAIN n[b]",
            "n[b] NOTIFY n[d]");
  }

  @Test
  void aBareKeyInAFieldHasEmptyText() throws Exception {
    assertThat(valueOf("{}", "{noatime: , size: 1m, ro: ~}"))
        .isEqualTo(Value.of(Map.of("noatime", "", "size", "1m")));
  }

  @Test
  void readsReferencesAndBinaryContent() throws Exception {
    Value reference = new Value.Reference(new ResourceId("exec", "a[1].b"), "out", Place.NOWHERE);
    assertThat(valueOf("", "[!ref 'Exec[a[1].b].out', !!binary 'AP 8=']"))
        .isEqualTo(Value.of(List.of(reference, Bytes.copyOf(new byte[] {0, -1}))));
  }

  @Test
  void reportsEveryProblemAndHandsOverTheRest() throws Exception {
    String problems =
        problems(
            """
            graph: g
            egdes: []
            resources:
              file:
              - name: a
                mode: 1
                mode: 2
                content: !tempalte x
                notify: web
              - nmae: b
              - name: c
            edges:
            - {from: "file[a]", too: "file[c]"}
            """);
    assertThat(problems)
        .contains("g.yaml:2:1: a graph has no key \"egdes\"; did you mean \"edges\"?")
        .contains("g.yaml:7:5: the key \"mode\" is given twice, first on line 6")
        .contains("g.yaml:8:14: there is no tag !tempalte; did you mean \"!template\"?")
        .contains("g.yaml:9:13: \"web\" names no resource; write kind[name]")
        .contains("g.yaml:10:5: this file resource has no name; did you mean")
        .contains("g.yaml:13:21: an edge has no key \"too\"; did you mean \"to\"?")
        .hasLineCount(7);
    InvalidGraphException refusal = refusal();
    assertThat(ids(refusal.readable().orElseThrow())).containsExactly("file[a]", "file[c]");
    assertThat(refusal.incomplete()).containsExactly(new ResourceId("file", "a"));
  }

  @Test
  void refusesAnUnknownOrContradictoryOnRemove() throws Exception {
    String problems =
        problems(
            """
            graph: g
            on_remove: delete
            resources:
              file:
              - {name: a, on_remove: undo, meta: {reverse: yes}}
              - {name: b, on_remove: undo, meta: {reverse: no}}
            """);
    assertThat(problems.lines())
        .containsExactly(
            "g.yaml:2:12: on_remove must be undo or keep, not \"delete\"",
            "g.yaml:6:26: on_remove contradicts meta.reverse; keep only one");
  }

  @Test
  void refusesFileWithoutExactlyOneNamedGraph() throws Exception {
    assertThat(problems()).isEqualTo("cannot read g.yaml: there is no such file");
    assertThat(problems("")).startsWith("g.yaml: the file is empty");
    assertThat(problems("---\n# soon\n")).startsWith("g.yaml: the file is empty");
    assertThat(problems("resources:\n")).contains("the graph has no name");
    assertThat(problems("- a\n")).contains("a graph must be a map");
    assertThat(problems("graph: a\n---\ngraph: b\n")).startsWith("g.yaml:2:1: a second YAML");
  }
}
