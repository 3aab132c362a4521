package dev.tend.gapi.yaml;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.api.graph.Graph;
import dev.tend.api.graph.Value;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VariablesTest extends GraphFolderFixture {
  @Test
  void flagBeatsVarsFileBeatsGraph() throws Exception {
    flags.addAll(List.of("--var", "a=flag=1"));
    flags.addAll(List.of("--vars-file", write("1.yaml", "{a: one, b: one, c: one}").toString()));
    flags.addAll(List.of("--vars-file", write("2.json", "{\"c\": \"two\"}").toString()));
    assertThat(valueOf("{a: g, b: g, c: g, d: !text '{{ a }}!'}", "[!var b, !var c, !var d]"))
        .isEqualTo(Value.of(List.of("one", "two", "flag=1!")));
  }

  @Test
  void reachesIntoVariablesAndNamesWhatIsMissing() throws Exception {
    assertThat(valueOf("{db: [{port: 1}]}", "!var db.0.port")).hasToString("1");
    assertThat(problems(withValue("{db: {port: 1}}", "[!var bd, !var db.prot]")))
        .contains("\"bd\" is undefined; did you mean \"db\"?", "db has no \"prot\"; did you mean");
  }

  @Test
  void namesLoopOfVariables() throws Exception {
    assertThat(problems(withValue("{a: !var b, b: !text '{{ a | default(1) }}'}", "!var a")))
        .startsWith("g.yaml:6:8: the variables form a loop: a -> b -> a");
  }

  @Test
  void refusesMalformedArguments() {
    flags.addAll(List.of("--var", "port"));
    assertThat(problems()).startsWith("--var takes NAME=VALUE");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "enabled; 0",
        "flag; 0",
        "made; 0",
        "not enabled; 1",
        "no; 0",
        "port > 1024; 1",
        "[port > 1024, enabled]; 0",
        "!var enabled; 0",
        "missing is defined; 0"
      })
  void conditionTakesScalarsForWhatTheyMean(String condition, int resources) throws Exception {
    flags.addAll(List.of("--var", "flag=false", "--var", "port=8080"));
    Graph graph =
        load(
            """
            graph: g
            vars: {enabled: off, made: !text "{{ port < 9 }}"}
            resources:
              noop:
              - name: a
                when: %s
            """
                .formatted(condition));
    assertThat(graph.resources()).hasSize(resources);
  }

  @Test
  void eachItemHasItsOwnEdgesAndReferences() throws Exception {
    Graph graph =
        load(
            """
            graph: g
            vars: {sites: {shop: {live: yes}, blog: {live: no}}}
            resources:
              file:
              - name: !text "/{{ item.key }}"
                each: !var sites
                when: item.value.live
                content: !ref password[{{ item.key }}].password
                notify: !text "svc[{{ item.key }}]"
              - {name: !var item, each: !var extra, when: extra is defined}
              svc:
              - {name: !var item, each: [shop, blog], after: "file[/blog]"}
            """);
    assertThat(ids(graph)).containsExactly("file[/shop]", "svc[shop]", "svc[blog]");
    assertThat(edges(graph)).containsExactly("file[/shop] NOTIFY svc[shop]");
    assertThat(field(graph, 0, "content")).hasToString("password[shop].password");
  }

  @Test
  void refusesReferenceToResourceThatIsLeftOut() throws Exception {
    String graph =
        """
        graph: g
        resources:
          exec:
          - {name: a, when: false}
          - {name: b, env: {A: !ref "exec[a].stdout"}}
        """;
    assertThat(problems(graph)).contains("needs exec[a], which the \"when\" at g.yaml:4:15 leaves");
  }

  @Test
  void rendersTenThousandItems() throws Exception {
    String items =
        IntStream.range(0, 10_000).mapToObj(i -> "s" + i).collect(Collectors.joining(", "));
    Graph graph =
        load("graph: g\nresources: {n: [{name: !text '/{{ item }}', each: [" + items + "]}]}");
    assertThat(ids(graph)).hasSize(10_000).endsWith("n[/s9999]");
  }

  @Test
  void knowsThisHost() throws Exception {
    assertThat(valueOf("", "!fact hostname")).hasToString("here");
    assertThat(valueOf("", "!text '{{ facts.memory_mb > 0 and facts.addresses is iterable }}'"))
        .hasToString("true");
    assertThat(problems(withValue("", "!fact os.famly"))).contains("did you mean \"family\"?");
  }

  @Test
  void takesAnotherHostsFactsEachAsAWhole() throws Exception {
    flags.addAll(List.of("--facts", write("f.yaml", "os: {family: suse}").toString()));
    assertThat(
            valueOf("", "!text '{{ facts.os }} {{ facts.hostname }} {{ facts.processors > 0 }}'"))
        .hasToString("{'family': 'suse'} here true");
  }

  @Test
  void hostnameComesFromFlagThenFactsFileThenGraph() throws Exception {
    String graph = withValue("", "!fact hostname") + "hostname: graph\n";
    assertThat(field(load(graph), 0, "value")).hasToString("graph");
    flags.addAll(List.of("--facts", write("f.yaml", "hostname: file").toString()));
    assertThat(field(load(graph), 0, "value")).hasToString("file");
    hostnameIsFixed = true;
    assertThat(field(load(graph), 0, "value")).hasToString("here");
  }
}
