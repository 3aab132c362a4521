package dev.tend.gapi.yaml;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The mistakes that someone who comes from Ansible makes first get one message, with the cure. */
class AnsibleUsersSlipsTest extends InventoryFixture {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "use: {role: app, vars: {port: 1}}|with",
        "use: {role: app, loop: [1], with: {port: !var item}}|each",
        "roles: [app]|use",
        "tasks: []|resources"
      })
  void ansiblesKeyLeadsToTends(String line, String key) throws IOException {
    write("roles/app/role.yaml", "params: {port: }");

    assertThat(problems("graph: g\n" + line))
        .hasLineCount(1)
        .endsWith("did you mean \"" + key + "\"?");
  }

  @Test
  void aRoleIsNotTakenForAGraph() throws IOException {
    graphFile = "roles/app/role.yaml";

    assertThat(problems("params: {port: }")).hasLineCount(1).contains("a role, not a graph");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{% for h in ['db1'] + groups.web %}{{ hostvars[h].address }}{% endfor %}",
        "{{ hostvars[groups.web[0]].address }}",
        "{{ groups.web | map('extract', hostvars, 'address') | join }}"
      })
  void theHostThatLacksAVariableIsNamed(String template) throws IOException {
    assertThat(problems(graphWith("{}", "!text \"" + template + '"')))
        .contains("[\"web1\"] has no \"address\"");
  }

  @ParameterizedTest
  @ValueSource(strings = {"hostvars[s].address", "s | extract(hostvars, 'address')"})
  void aHostThatASecretPicksIsNotNamed(String expression) throws IOException {
    assertThat(problems(graphWith("{s: !secret web2}", "!expr " + expression)))
        .contains("has no")
        .doesNotContain("web2");
  }

  @Test
  void anEmptyGroupHasNoFirstHost() throws IOException {
    assertThat(problems(graphWith("{}", "!expr groups.ungrouped[0]")))
        .endsWith("it is an empty list");
  }
}
