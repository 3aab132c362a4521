package dev.tend.itests;

import static dev.tend.itests.harness.TestSite.GRAPH;
import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.InputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.tend.itests.harness.ProjectPaths;
import dev.tend.itests.harness.TestSite;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code kinds --schema}, as a real validator reads it. */
class SchemaTest {
  private static final SchemaRegistry REGISTRY =
      SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7);
  private static String schemaText;

  @AutoClose private final TestSite site = new TestSite();

  @BeforeAll
  static void askForTheSchema() throws IOException {
    try (TestSite site = new TestSite()) {
      schemaText = site.tend("kinds", "--schema").finish().succeeded().out();
    }
  }

  private static List<?> complaintsAbout(String graph) {
    return REGISTRY.getSchema(schemaText).validate(graph, InputFormat.YAML);
  }

  @Test
  void isItselfValid() {
    // The validator carries a copy of this one.
    Schema draft = REGISTRY.getSchema(SchemaLocation.of("classpath:draft-07/schema"));

    assertThat(draft.validate(schemaText, InputFormat.JSON)).isEmpty();
  }

  @Test
  void acceptsTheExample() throws IOException {
    assertThat(complaintsAbout(Files.readString(ProjectPaths.ROOT.resolve("examples/hello.yaml"))))
        .isEmpty();
  }

  @Test
  void acceptsWhatTendAccepts() throws IOException {
    String graph =
        """
        graph: test
        vars: {wanted: exists, seconds: 5, settings: {A: b}}
        resources:
          file:
          - {name: /a, content: !secret {env: HOME}, state: !text "{{ wanted }}", mode: 0644}
          - {name: /b, content: !ref "password[p].password", state: null, meta: null}
          exec:
          - name: x
            cmd: [echo, 1, !secret {env: HOME}]
            env: {A: !secret {cmd: [echo, a]}, B: 2}
            timeout: !var seconds
            returns: 0
            pollint: 0
            meta: {retry: -1, limit: 0.5, burst: 2, sema: ["a:2"], noop: yes}
          - {name: y, cmd: "true", env: !var settings, subscribe: ["file[/a]"]}
          password: [{name: p, length: 8}]
          timer:
        edges:
        - {from: {kind: file, name: /a}, to: "exec[x]", notify: true}
        """;
    site.write(GRAPH, graph);

    site.tend("validate", GRAPH).env("HOME", "$DIR").finish().succeeded();
    assertThat(complaintsAbout(graph)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "use: [base, {role: v, name: x, each: [1], when: a, with: {p: 1}, after: 'role[base]'}]",
        "use: {role: v, on_remove: undo, meta: {retry: 1}}",
        "inventory: hosts.yaml",
        "vars: [!ansible main.yml, {a: b}]",
        "params: {port: {type: int, default: 80, choices: [80], doc: Text.}, any: }",
        "defaults: !ansible defaults/main.yml"
      })
  void acceptsRolesAndTheirFiles(String line) {
    assertThat(complaintsAbout(line)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "resorces: {}",
        "use: [{role: a, wiht: {}}]",
        "use: [{name: a}]",
        "params: {port: {type: number}}",
        "resources: {fiel: [{name: /a}]}",
        "resources: {file: [{name: /a, contnet: x}]}",
        "resources: {file: [{name: /a, state: present}]}",
        "resources: {file: [{name: /a, content: {a: b}}]}",
        "resources: {file: [{content: x}]}",
        "resources: {exec: [{name: a}]}",
        "resources: {timer: [{name: a, interval: 0}]}",
        "resources: {noop: [{name: a, meta: {retyr: 1}}]}",
        "edges: [{from: {kind: noop}}]"
      })
  void refusesAMistake(String line) {
    assertThat(complaintsAbout("graph: test\n" + line)).isNotEmpty();
  }

  @Test
  void describesOneKindAlone() throws IOException {
    Schema timer = REGISTRY.getSchema(site.tend("kinds", "timer", "--schema").finish().out());

    assertThat(timer.validate("{name: a, interval: 1}", InputFormat.YAML)).isEmpty();
    assertThat(timer.validate("{name: a}", InputFormat.YAML)).isNotEmpty();
  }
}
