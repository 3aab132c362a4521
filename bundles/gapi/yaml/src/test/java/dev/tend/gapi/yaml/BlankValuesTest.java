package dev.tend.gapi.yaml;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.api.graph.Graph;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A variable that was left blank, in a file or by the shell, decides nothing. */
class BlankValuesTest extends GraphFolderFixture {
  @BeforeEach
  void passAnUnsetShellVariable() {
    flags.addAll(List.of("--var", "flag="));
  }

  private static String graph(String line) {
    return """
    graph: g
    vars: {site: , unset: ~, root: !text "/srv/{{ site }}", env: {SITE: }, quoted: ""}
    %s
    """
        .formatted(line);
  }

  private static String file(String fields) {
    return graph("resources: {file: [{" + fields + "}]}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
          name: !text "/srv/{{ site }}/"                       => g.yaml:3:27: {{ site }} has no value
          name: !text "/srv/{{ unset }}/"                      => {{ unset }} has no value
          name: !text "/srv/{{ quoted }}"                      => {{ quoted }} is empty, so this path names
          name: !text "/srv/{{ flag }}/"                       => {{ flag }} has no value
          name: !text "/srv/{{ env.get('x') }}"                => has no value
          name: !text "{{ '/srv/' ~ flag }}"                   => there is no value
          name: !text "/srv/{{ site | lower }}"                => there is no value
          name: !text "{{ root | lower }}/"                    => g.yaml:2:32: {{ site }} has no value
          name: !text "/srv/{{ item }}", each: [!var site]     => {{ item }} has no value
          name: a, path: !var root                             => {{ site }} has no value
          name: a, source: !var site                           => "site" has no value
          name: a, source: !var flag                           => --var flag= gives no value
          name: a, cmd: [rm, -r, !text "/srv/{{ site }}"]      => {{ site }} has no value
          name: a, env: !var env                               => "SITE" has no value
          name: a, content: !var site                          => "site" has no value
          name: a, content: !text "{{ flag }}"                 => {{ flag }} has no value
          name: a, content: !ref "password[{{ site }}x].password" => {{ site }} has no value
          name: a, meta: {noop: !var site}                     => "site" has no value
          name: a, each: !var site                             => [] is an empty list
          name: a, each: !var unset                            => [] for none
          name: a, each:                                       => [] for none
          name: a, when:                                       => when takes an expression
          name: a, when: site                                  => in this condition has no value
          name: a, when: not flag                              => in this condition has no value
          name: a, when: site | bool                           => in this condition has no value
          name: a, when: !var site                             => "site" has no value
          """)
  void isRefusedInAResource(String fields, String message) throws Exception {
    assertThat(problems(file(fields + " "))).contains(message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      textBlock =
          """
          include:                                    => for none, write []
          include: !var unset                         => for none, write []
          include: !text "{{ site }}*.yaml"           => {{ site }} has no value
          collect: [{kind: file, pattern: !var flag}] => --var flag= gives no value
          on_remove: !var site                        => "site" has no value
          """)
  void isRefusedAtTheTopOfAGraph(String line, String message) throws Exception {
    assertThat(problems(graph(line))).contains(message);
  }

  @Test
  void leavesAGapInFreeText() throws Exception {
    write("t.j2", "a={{ site }}{{ flag }} {{ root }}\n");
    assertThat(field(load(file("name: a, content: !template t.j2")), 0, "content"))
        .hasToString("a= /srv/\n");
  }

  @Test
  void canBeTestedForAndGivenADefault() throws Exception {
    Graph graph =
        load(
            file(
                """
                name: !text "/{{ site | default('a', true) }}{{ flag or 'b' }}{{ quoted }}\
                {% if site %}{{ site }}{% endif %}", owner: !var unset,\
                 when: [site is none, flag == '', not unset, "not site | default(false, true)"]\
                """));
    assertThat(ids(graph)).containsExactly("file[/ab]");
    assertThat(graph.resources().getFirst().fields().entries()).isEmpty();
  }
}
