package dev.tend.gapi.yaml;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.api.graph.Value;
import java.io.IOException;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AnsibleTagTest extends GraphFolderFixture {
  private static final String VARS = "!ansible defaults/main.yml";

  @BeforeEach
  void writeDefaults() throws IOException {
    write(
        "defaults/main.yml",
        """
        ---
        port: 80
        mode: 0644
        scalars: [0644, 0x1F, 22:22, 1.10, 1e3, -.inf, yes, off, ~, "80", !unsafe "{{ x }}"]
        blank:
        empty: []
        names: [a, b]
        same: "{{ names }}"
        bare: "{{ port }}"
        sum: "{{ port + 1 }}"
        flag: "{{ port > 1 }}"
        url: "http://h:{{ port }}{{ blank }}/"
        path: "/srv/{{ blank }}/"
        spelled: "{% if port %}['a', {'b': true}]{% endif %}"
        range: "[{{ port }}-90]"
        json: "{{ names | to_json }}"
        folded: >
          {{ names + ['c'] }}
        lines: '{{ names | join("\\n") }}'
        needy: "{{ nope }}"
        ring: "{{ ring }}"
        password: !secret hunter2
        login: {user: al, password: "{{ password }}", url: "pg://al:{{ password }}@h"}
        states: {yes: present, false: absent}
        vaulted: !vault |
          $ANSIBLE_VAULT;1.1;AES256
          3132
        passed: "{{ json }}"
        chosen: "{{ names | to_json if port else '' }}"
        trimmed: "{{ json | trim }}"
        typed: '["a", "b"]'
        parsed: "{{ typed }}"
        unknown: "{{ nope is boolean }}"
        """);
  }

  private String render(String vars, String template) throws Exception {
    write("t.j2", template);
    return valueOf(vars, "!template t.j2").toString();
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
          {{ scalars }} => [420, 31, 1342, 1.1, '1e3', -inf, True, False, None, '80', '{{ x }}']
          {{ 1 < 2 }} {{ empty | length > 0 }} => True False
          [{{ blank }}] {{ 'a' ~ blank }} {{ blank is none }} => [] aNone True
          {{ [same, bare, sum, flag, url] }} => [['a', 'b'], 80, '81', True, 'http://h:80/']
          {{ [spelled, range, json] }} => [['a', {'b': True}], '[80-90]', '["a", "b"]']
          {{ [passed, chosen] }} => ['["a", "b"]', '["a", "b"]']
          {{ [trimmed, parsed, unknown] }} => [['a', 'b'], ['a', 'b'], False]
          {{ folded }} {{ lines }} => ['a', 'b', 'c'] a\\nb
          {{ port }} {{ needy is defined }} {{ needy | default(1) }} => 80 False 1
          {{ states[flag] }} {{ states.get(not flag) }} {{ true in states }} => present absent True
          {{ 1 < 2 }} => True
          """)
  void aTemplateSeesWhatAnsiblesWould(String template, String expected) throws Exception {
    assertThat(render(VARS, template)).isEqualTo(expected);
  }

  @Test
  void readingOneOfThemDoesNotChangeATemplatesRules() throws Exception {
    String vars = "{a: !ansible {on_call: yes, port: '80', word: x}, debug: 'false'}";
    assertThat(render(vars, "{{ a.on_call }} {{ a.port == 80 }} {{ 1 if debug else 0 }}"))
        .isEqualTo("True true 0");
    assertThat(problems(withValue(vars, "!expr a.word | int"))).contains("a number is needed");
  }

  @Test
  void aFlagFromTheCommandLineIsFalseUnderPythonsRulesToo() throws Exception {
    flags.addAll(List.of("--var", "flag=false"));
    assertThat(render(VARS, "{{ 1 if flag else 0 }} {{ flag | bool }}")).isEqualTo("0 False");
  }

  @ParameterizedTest
  @CsvSource({
    "site, site=True part=True role=true",
    "part, site=true part=True role=true",
    "role, site=true part=true role=True"
  })
  void pythonsRulesReachAGraphsIncludesButNotItsRoles(String declaredIn, String expected)
      throws Exception {
    write("roles/r/defaults/main.yml", "port: 80");
    UnaryOperator<String> file =
        name ->
            "vars: %s\nresources: {noop: [{name: !text '%s={{ 1 < 2 }}'}]}\n"
                .formatted(name.equals(declaredIn) ? VARS : "{}", name);
    write("part.yaml", file.apply("part"));
    write("roles/r/role.yaml", file.apply("role"));
    assertThat(
            load("graph: g\ninclude: part.yaml\nuse: [{role: r}]\n" + file.apply("site"))
                .resources())
        .extracting(resource -> resource.id().name())
        .containsExactlyInAnyOrder(expected.split(" "));
  }

  @Test
  void aStrongerVariableOverridesWhatATemplateAmongThemReads() throws Exception {
    assertThat(render("[" + VARS + ", {port: 8080}]", "{{ url }}")).isEqualTo("http://h:8080/");
    flags.add("--var");
    flags.add("port=1");
    assertThat(render(VARS, "{{ url }} {{ sum }}")).isEqualTo("http://h:1/ 2");
  }

  @Test
  void aGraphsOwnScalarKeepsItsMeaningOnItsWayThroughThem() throws Exception {
    write("via.yml", "a: '{{ version }}'\nb: '{{ debug | default(true) }}'");
    assertThat(
            render("[!ansible via.yml, {version: 1.10, debug: no}]", "{{ a }} {{ 1 if b else 0 }}"))
        .isEqualTo("1.10 0");
  }

  @Test
  void aFieldGetsAScalarAsItWasTyped() throws Exception {
    assertThat(valueOf(VARS, "!var mode")).hasToString("0644");
    assertThat(valueOf(VARS, "!expr \"{'m': mode}.m\"")).hasToString("0644");
    assertThat(valueOf(VARS, "!expr mode + 1")).hasToString("421");
  }

  @Test
  void givesOneVariableAWholeFileOrAMapWrittenInPlace() throws Exception {
    write("one.yml", "on_call: yes\nport: '{{ base + 1 }}'");
    assertThat(render("{base: 1, a: !ansible one.yml, b: !ansible {c: on}}", "{{ a }} {{ b }}"))
        .isEqualTo("{'on_call': True, 'port': '2'} {'c': True}");
  }

  @Test
  void anEmptyFileDeclaresNothing() throws Exception {
    write("none.yml", "---\n# No defaults.\n");
    assertThat(render("!ansible none.yml", "{{ port | default(1) }}")).isEqualTo("1");
  }

  @Test
  void onlyWhatIsMadeFromASecretIsSecret() throws Exception {
    assertThat(valueOf(VARS, "!var login.user")).hasToString("al");
    assertThat(valueOf(VARS, "!var login.password")).hasToString("(secret)");
    var url = (Value.Text) valueOf(VARS, "!var login.url");
    assertThat(url.secretParts())
        .extracting(part -> url.text().substring(part.start(), part.end()))
        .containsExactly("hunter2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      textBlock =
          """
          needy => defaults/main.yml:20:8: "nope" is undefined
          ring => the variables form a loop: ring -> ring
          path => defaults/main.yml:13:7: {{ blank }} has no value
          vaulted => write !secret {age: FILE}
          """)
  void aVariableIsRefusedWhenItIsUsed(String name, String expected) throws Exception {
    assertThat(problems(withValue(VARS, "!var " + name))).contains(expected);
  }
}
