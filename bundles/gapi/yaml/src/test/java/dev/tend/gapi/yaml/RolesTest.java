package dev.tend.gapi.yaml;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.api.graph.Graph;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Value;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Finding roles, their parameters, and what their files see. */
class RolesTest extends GraphFolderFixture {
  private void role(String name, String text) throws IOException {
    write("roles/" + name + "/role.yaml", text);
  }

  private static String showing(String value) {
    return "resources: {noop: [{name: a, value: " + value + "}]}\n";
  }

  private Value shown(String graph) throws Exception {
    return field(load("graph: g\n" + graph), 0, "value");
  }

  @Test
  void eachUseGetsItsParametersAndItsName() throws Exception {
    role(
        "vhost",
        """
        params:
          domain: {type: string}
          port: {type: int, default: 80, doc: Where it listens.}
        resources:
          file:
          - {name: !text "/etc/{{ domain }}.conf", content: !template vhost.j2}
        """);
    write("roles/vhost/templates/vhost.j2", "{{ domain }}:{{ port + 1 }}");
    Graph graph =
        load(
            """
            graph: g
            vars: {sites: [{domain: a}, {domain: b}, {domain: c}]}
            use:
            - role: vhost
              name: !var item.domain
              each: !var sites
              when: item.domain != "b"
              with: {domain: !var item.domain}
            - {role: vhost, with: {domain: d, port: "8000"}}
            """);

    assertThat(graph.resources())
        .extracting(it -> it.id() + " " + it.fields().get("content").get() + " " + it.use().get())
        .containsExactly(
            "file[/etc/a.conf] a:81 role[a] (vhost)",
            "file[/etc/c.conf] c:81 role[c] (vhost)",
            "file[/etc/d.conf] d:8001 role[vhost]");
    assertThat(graph.edges()).isEmpty();
  }

  @Test
  void rolesAreFoundByNameBesideTheGraphAndByPathFromTheFileThatNamesThem() throws Exception {
    role("app", "use: [base, ./parts/cache]\ninclude: more.yaml");
    role("base", "resources: {noop: [{name: base}]}");
    role("app/parts/cache", "resources: {noop: [{name: cache}]}");
    write("roles/app/more.yaml", "vars: {n: more}\nresources: {noop: [{name: !var n}]}");
    write("sub/included.yaml", "use: !var wanted");

    assertThat(load("graph: g\nvars: {wanted: [app]}\ninclude: sub/included.yaml").resources())
        .extracting(it -> it.id().name() + " " + it.use().get().path())
        .containsExactly("more app", "base app/base", "cache app/cache");
  }

  @Test
  void aRoleThatTwoPathsLeadToHasOneFolder() throws Exception {
    role("base", showing("x"));
    role("app", "use: ../base");

    assertThat(load("graph: g\nuse: [base, app]").resources())
        .extracting(it -> it.place().file())
        .containsExactly(folder + "/roles/base/role.yaml", folder + "/roles/base/role.yaml");
  }

  @Test
  void parametersBeatTheRolesVarsWhichBeatTheGraphsWhichBeatTheRolesDefaults() throws Exception {
    role(
        "r",
        """
        params: {a: {default: param}}
        vars: {a: role, b: role, unused: !var nowhere}
        defaults: !ansible defaults/main.yml
        """
            + showing("!text '{{ a }} {{ b }} {{ c }} {{ d }} {{ e }}'"));
    write("roles/r/defaults/main.yml", "c: default\nd: 'from {{ c }}'\ne: default");

    assertThat(shown("vars: {a: graph, b: graph, c: graph}\nuse: {role: r, with: {e: given}}"))
        .hasToString("param role graph from graph given");
  }

  @Test
  void aDefaultMayUseOtherParametersAndTheVariableThatItHides() throws Exception {
    role(
        "r",
        "params: {url: {default: !text 'h:{{ port }}'}, port: {type: int, default: !var port}}\n"
            + showing("!var url"));

    assertThat(shown("vars: {port: 81}\nuse: r")).hasToString("h:81");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"use: inner|p", "use: inner|own", "use: []|item", "use: []|p_of_graph"})
  void namesDoNotLeakIntoOtherRolesOrTheGraph(String nested, String name) throws Exception {
    String reads = showing("!var " + name);
    role("inner", reads);
    role(
        "r",
        "params: {p: {}}\nvars: {own: 1}\n" + nested + "\n" + (nested.contains("[") ? reads : ""));

    assertThat(
            problems(
                "graph: g\nvars: {p_of_graph: !var p}\nuse: {role: r, each: [1], with: {p: 1}}"))
        .contains('"' + name.replace("_of_graph", "") + "\" is undefined");
  }

  @Test
  void aStringStaysTheTextThatWasTyped() throws Exception {
    role(
        "r",
        "params: {v: {type: string}, m: {type: string}}\n"
            + showing("!text '{{ v }} {{ m }} {{ v is string }}'"));

    assertThat(shown("use: {role: r, with: {v: 1.10, m: 0644}}")).hasToString("1.10 0644 true");
  }

  @Test
  void secretsAndReferencesPassThrough() throws Exception {
    role("r", "params: {v: {type: string}}\n" + showing("!var v"));

    assertThat(shown("use: {role: r, with: {v: !ref 'exec[x].stdout'}}"))
        .isInstanceOf(Value.Reference.class);
    assertThat(shown("use: {role: r, with: {v: !secret hunter2}}"))
        .isEqualTo(new Value.Text("hunter2", true, Place.NOWHERE));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{type: int}|{p: x}|must be a whole number, not \"x\"",
        "{type: int}|{p: 1.5}|must be a whole number",
        "{type: int}|{p: !secret hunter2}|must be a whole number, not a secret",
        "{type: bool}|{p: 1}|must be true or false",
        "{type: list}|{p: x}|must be a list",
        "{type: map}|{p: []}|must be a map, not a list",
        "{type: string}|{p: {}}|must be text, not a map",
        "{choices: [a, b]}|{p: c}|cannot be \"c\"; the choices are \"a\", \"b\"",
        "{choices: [a]}|{p: !secret hunter2}|cannot be a secret",
        "{type: list, choices: [a]}|{p: [a, c]}|cannot be \"c\"",
        "{type: int, default: x}|{}|must be a whole number",
        "{type: string}|{}|has no default",
        "{type: string}|{p: ~}|has no default",
        "{default: x}|{p: }|is blank",
        "{default: x}|{p: !var blank}|is blank",
        "{default: }|{}|is blank",
        "{default: x}|{pp: x}|has no parameter \"pp\"; did you mean \"p\"?",
        "{type: itn}|{}|did you mean \"int\"?",
        "{defualt: x}|{p: x}|did you mean \"default\"?"
      })
  void aMistakenParameterIsRefusedWithTheRoleAndTheUse(
      String parameter, String with, String message) throws Exception {
    role("r", "params: {p: " + parameter + "}\n" + showing("!var p"));

    assertThat(problems("graph: g\nvars: {blank: }\nuse:\n- {role: r, with: " + with + "}"))
        .contains(message, "roles/r/role.yaml", "(in role[r], used at g.yaml:4:3)")
        .doesNotContain("hunter2")
        .hasLineCount(1);
  }

  @Test
  void aTemplateWithoutATagIsRefusedButAnotherProgramsBracesAreNot() throws Exception {
    role("r", "params: {v: {}}\n" + showing("!var v"));

    assertThat(problems("graph: g\nvars: {db: x}\nuse: {role: r, with: {v: ['{{ db }}']}}"))
        .contains("names \"db\" in {{ }}, but has no tag; put !text before it");
    assertThat(shown("use: {role: r, with: {v: '{{ .Name }} {{ other }}'}}"))
        .hasToString("{{ .Name }} {{ other }}");
  }

  @Test
  void anErrorNamesTheChainOfUses() throws Exception {
    role("app", "use:\n- {role: db, name: main}");
    role("db", showing("!var nope"));

    assertThat(problems("graph: g\nuse: [app]"))
        .startsWith("roles/db/role.yaml:1:37: \"nope\" is undefined")
        .endsWith(
            "(in role[app/main] (db), used at roles/app/role.yaml:2:3, in role[app], used at g.yaml:2:7)");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "use: bsae|did you mean \"base\"?",
        "use: ./base|there is no role \"./base\"",
        "use: {role: base, wiht: {}}|did you mean \"with\"?",
        "use: {name: x}|has no role",
        "use:|for none, write []",
        "use: {role: base, name: }|name must be text",
        "use: a|loop: a -> b -> a",
        "use: typo|did you mean \"params\"?"
      })
  void aMistakenUseIsRefused(String use, String message) throws Exception {
    role("base", "resources: {}");
    role("a", "use: b");
    role("b", "use: ../a");
    role("typo", "parms: {}");

    assertThat(problems("graph: g\n" + use)).contains(message);
  }

  @Test
  void depthAndNumberAreLimited() throws Exception {
    for (int i = 0; i < 21; i++) {
      role("deep" + i, "use: deep" + (i + 1));
      role(
          "wide" + i,
          i == 7 ? "use: []" : "use: {each: [0,1,2,3,4,5,6,7,8,9], role: wide" + (i + 1) + "}");
    }

    assertThat(problems("graph: g\nuse: deep0")).contains("nested more than 20 deep");
    assertThat(problems("graph: g\nuse: wide0")).contains("more than 100,000 uses").hasLineCount(1);
  }

  @Test
  void aPathThatIsPassedInKeepsTheFolderWhereItWasWritten() throws Exception {
    role(
        "outer",
        "params: {p: {}}\nuse: {role: r, with: {one: !var p.src, all: [own, !var p.src]}}");
    role(
        "r",
        """
        params: {one: {}, all: {}}
        resources:
          file:
          - {name: given, source: !var one}
          - {name: literal, source: x}
          - {name: graphs, source: !var global}
          - {name: items, source: !var item, each: !var all}
        """);
    Graph graph = load("graph: g\nvars: {global: x}\nuse: {role: outer, with: {p: {src: x}}}");

    assertThat(graph.resources())
        .extracting(it -> it.fields().get("source").get().place().file().replace(folder + "/", ""))
        .containsExactly(
            "g.yaml", "roles/r/role.yaml", "roles/r/role.yaml", "roles/outer/role.yaml", "g.yaml");
  }

  @Test
  void aUseSetsDefaultsAndASharedResourceIsUndoneOnlyIfEveryUseSaysSo() throws Exception {
    role(
        "r",
        """
        params: {n: {}}
        resources:
          noop:
          - {name: shared}
          - {name: !var n, meta: {retry: 1}}
          - {name: "@@export"}
        collect: {kind: file}
        """);
    Graph graph =
        load(
            """
            graph: g
            use:
            - {role: r, with: {n: a}, on_remove: undo, meta: {delay: 5}}
            - {role: r, with: {n: b}, meta: {retry: 9, delay: 5}}
            """);

    assertThat(graph.resources())
        .extracting(it ->
            it.id().name()
                + it.meta().entries().stream().map(e -> e.key() + "=" + e.value()).toList())
        .containsExactly(
            "shared[delay=5]",
            "a[retry=1, delay=5, reverse=true]",
            "shared[retry=9, delay=5]",
            "b[retry=1, delay=5]");
    assertThat(graph.sharing().exports()).allMatch(it -> it.meta().entries().isEmpty()).hasSize(2);
    assertThat(graph.sharing().collects().getFirst().meta().get("reverse")).isPresent();
  }

  @Test
  void aKeyThatTheWorldLacksHoldsUpOnlyWhatNeedsIt() throws Exception {
    role("r", "params: {p: {}}\nresources: {noop: [{name: needs, value: !var p}, {name: free}]}");
    role("all", "resources: {noop: [{name: guarded}]}");
    Graph graph =
        load("graph: g\nuse: [{role: r, with: {p: !world k}}, {role: all, when: !world k}]");

    assertThat(ids(graph)).containsExactly("noop[free]");
    assertThat(graph.sharing().gaps())
        .extracting(gap -> gap.resource().get().id().name())
        .containsExactly("needs", "guarded");
  }
}
