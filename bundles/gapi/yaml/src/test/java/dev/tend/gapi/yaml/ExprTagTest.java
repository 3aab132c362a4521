package dev.tend.gapi.yaml;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.api.graph.Graph;
import dev.tend.api.graph.Value;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExprTagTest extends GraphFolderFixture {
  private static final String VARS =
      """
      {base: [a, b], extra: [c], port: 80, quoted: "80", site: , unset: ~, pw: !secret hunter2,
       root: !text "/srv/{{ site }}", id: !ref "exec[id].stdout",
       file: {mode: 0644, version: 1.10, on: yes}, db: {host: h, password: !var pw},
       users: [{name: al, password: !var pw}, {name: bo, password: !secret other}]}\
      """;

  private static String tagged(String expression) {
    return "!expr \"" + expression + "\"";
  }

  /** Writes a value out, with each secret scalar between angle brackets. */
  private static String shown(Value value) {
    return switch (value) {
      case Value.Text text -> text.secret() ? "<" + text.text() + ">" : text.text();
      case Value.Sequence list ->
          list.items().stream().map(ExprTagTest::shown).collect(joining(", ", "[", "]"));
      case Value.Mapping map ->
          map.entries().stream()
              .map(entry -> entry.key() + ": " + shown(entry.value()))
              .collect(joining(", ", "{", "}"));
      default -> value.toString();
    };
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
          base + extra => [a, b, c]
          [port + 1, port > 1, port / 160, 'x' ~ port] => [81, true, 0.5, x80]
          file | combine({'owner': 'root'}) => {mode: 0644, version: 1.10, on: yes, owner: root}
          {'a': nope | default(omit), 'b': [1, omit, 2 if false], 'c': unset} => {b: [1]}
          {'ids': [id] + base} | combine({'n': 1}) => {ids: [exec[id].stdout, a, b], n: 1}
          site | default('x', true) => x
          """)
  void givesListsMapsAndScalars(String expression, String expected) throws Exception {
    assertThat(shown(valueOf(VARS, tagged(expression)))).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
          db | combine({'port': port}) => {host: h, password: <hunter2>, port: 80}
          db | combine({'url': 'pg://' ~ pw}) => {host: h, password: <hunter2>, url: <pg://hunter2>}
          db | dict2items | last => {key: password, value: <hunter2>}
          users | selectattr('password', 'defined') | map(attribute='name') => [al, bo]
          users | sort(attribute='name', reverse=true) | first => {name: bo, password: <other>}
          users | map(attribute='password') | map('upper') + base => [<HUNTER2>, <OTHER>, a, b]
          users | selectattr('password', 'eq', 'other') | map(attribute='name') => [<bo>]
          users | rejectattr('password', 'eq', 'guess') | length => <2>
          [users | join(',', attribute='name'), users | join(',', attribute='password')] => [al,bo, <hunter2,other>]
          users | max(attribute='name') => {name: bo, password: <other>}
          users | max(attribute='password') => {name: <bo>, password: <other>}
          users | sort(attribute='password') | map(attribute='name') => [<al>, <bo>]
          [pw | length, pw[0], pw is string, pw == 'guess', 'guess' in [pw]] => [<7>, <h>, <true>, <false>, <false>]
          file if pw == 'guess' else {'k': 1} => {k: <1>}
          [pw != 'guess' and port, 1 < pw | length < 9, not pw] => [<80>, <true>, <false>]
          [file[pw] | default(1), file[pw] is defined, file.get(pw, 2)] => [<1>, <false>, <2>]
          [pw.split('t'), base] | flatten => [<hun>, <er2>, <a>, <b>]
          [pw, 1] | select('string') => [<hunter2>]
          [db | to_json, '%s' % db.password, '{}'.format(pw), [pw] | join] => [<{"host": "h", "password": "hunter2"}>, <hunter2>, <hunter2>, <hunter2>]
          [lookup('template', 'login.j2'), lookup('vars', 'pw'), port] => [<a:hunter2>, <hunter2>, 80]
          [base.pop() if pw == 'guess' else 0, base] => [<0>, [a, b]]
          """)
  void keepsSecretWhatIsMadeFromOrDecidedByASecret(String expression, String expected)
      throws Exception {
    write("login.j2", "a:{{ pw }}");
    assertThat(shown(valueOf(VARS, tagged(expression)))).isEqualTo(expected);
  }

  @Test
  void aSecretThatIsPassedThroughKeepsItsSource() throws Exception {
    write("pw.txt", "hunter2\n");
    String vars = "{pw: !secret {file: pw.txt}}";
    Value.Text direct = (Value.Text) valueOf(vars, "!var pw");
    assertThat(direct.secretParts().getFirst().source()).isPresent();
    var passed =
        (Value.Sequence) valueOf(vars, tagged("({'a': pw} | combine({})).values() + [pw or 'x']"));
    assertThat(passed.items())
        .hasSize(2)
        .allSatisfy(
            it -> assertThat(((Value.Text) it).secretParts()).isEqualTo(direct.secretParts()));
  }

  @Test
  void quotedTextStaysTextAndANumberStaysANumber() throws Exception {
    String vars = "{a: '80', b: 80, both: !expr '[a, b, b + 1]'}";
    assertThat(valueOf(vars, "!text '{{ both | to_json }}'")).hasToString("[\"80\", 80, 81]");
  }

  @Test
  void standsUnderEachWhenIncludeAndEdges() throws Exception {
    write("more.yaml", "resources: {noop: [{name: more}]}");
    Graph graph =
        load(
            """
            graph: g
            vars: {users: [{name: al, password: !secret x}], extra: [{name: bo}, {name: cy}]}
            include: !expr "['more'] | map('regex_replace', '$', '.yaml')"
            resources:
              noop:
              - name: !var item.name
                each: !expr users + extra
                when: !expr item.name != 'cy'
                after: !expr "['noop[%s]' % 'more']"
                unused: !expr nope | default(omit)
            """);
    assertThat(ids(graph)).containsExactly("noop[more]", "noop[al]", "noop[bo]");
    assertThat(graph.edges()).hasSize(2);
    assertThat(graph.resources().getLast().fields().entries()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
          base + exta => g.yaml:5:12: "exta" is undefined; did you mean "extra"?
          {'a': [nope]} => "nope" is undefined
          {{ base }} => drop the {{ and }}
          site => "site" has no value
          {'a': {'b': site}} => "site" has no value
          base if site else [] => in this condition has no value
          [root] => {{ site }} has no value
          root | upper => {{ site }} has no value
          id ~ 'x' => a template cannot read a !ref
          {pw: 1} => a key of this map may come from a secret
          {'a': 1} | combine(dict([(pw | upper, 1)])) => a key of this map may come from a secret
          {'key': pw} | rekey_on_member(4) => a key of this map may come from a secret
          base | map(pw | upper) => there is no filter of that name
          base | select(pw | upper) => there is no test of that name
          file[pw] => file has no such part
          """)
  void refusesWithoutShowingASecret(String expression, String expected) throws Exception {
    assertThat(problems(withValue(VARS, tagged(expression))))
        .contains(expected)
        .doesNotContainIgnoringCase("hunter2");
  }
}
