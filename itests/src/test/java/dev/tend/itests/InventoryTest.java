package dev.tend.itests;

import static dev.tend.itests.harness.TestSite.GRAPH;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.TendResult;
import dev.tend.itests.harness.TestSite;
import java.io.IOException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The commands that read a graph as one host of its inventory, or as each. */
class InventoryTest {
  @AutoClose private final TestSite site = new TestSite();

  @BeforeEach
  void writeRepository() throws IOException {
    site.write("hosts.yml", "web:\n  hosts:\n    web[1:2].example.com:\ndb:\n  hosts:\n    db1:\n");
    site.write("group_vars/all.yml", "mode: 0640\nport: 80\n");
    site.write("group_vars/web.yml", "port: 8080\ntoken: !secret hunter2\n");
    site.write(
        GRAPH,
        """
        graph: g
        inventory: hosts.yml
        resources:
          file:
          - {name: $DIR/conf, mode: !var mode, content: !text "{{ inventory_hostname }}:{{ port }}"}
        """);
  }

  @Test
  void aHostGetsItsOwnValuesAndAStrangerIsRefused() throws IOException {
    assertThat(site.apply("--hostname", "mail").failed().log())
        .contains("\"mail\" is not in the inventory");
    site.apply("--hostname", "web2").succeeded();
    assertThat(site.path("conf")).hasContent("web2.example.com:8080");
    assertThat(site.mode("conf")).endsWith("640");
  }

  @Test
  void aProblemThatHostsShareIsReportedOnceWithTheirNames() throws IOException {
    assertThat(site.tend("validate", GRAPH).finish().succeeded().out())
        .isEqualTo("valid: 3 hosts, 3 resources\n");
    site.write("group_vars/web.yml", "mode: 999\n");
    TendResult all = site.tend("validate", GRAPH, "--all-hosts", "--json").finish().failed();
    assertThat(all.log().lines())
        .singleElement()
        .asString()
        .contains("mode")
        .endsWith("[on web1.example.com, web2.example.com]");
    assertThat(all.json().at("/problems/0/hosts")).hasSize(2);
    assertThat(all.json().at("/hosts/2"))
        .hasToString("{\"name\":\"db1\",\"valid\":true,\"resources\":1}");
    site.tend("validate", GRAPH, "--limit", "!web", "-i", "hosts.yml").finish().succeeded();
  }

  @Test
  void varsShowsEachValueWithTheFileThatWon() throws IOException {
    assertThat(
            site.tend("vars", GRAPH, "--hostname", "web1", "port", "token")
                .finish()
                .succeeded()
                .out())
        .isEqualTo(
            """
            port = 8080
              from group_vars/web.yml:1
              overrides group_vars/all.yml:2
            token = (secret)
              from group_vars/web.yml:2
            """);
    TendResult json = site.tend("vars", GRAPH, "--hostname", "db1", "--json", "port").finish();
    assertThat(json.succeeded().json().at("/variables/0"))
        .hasToString(
            "{\"name\":\"port\",\"value\":80,\"error\":null,\"from\":{\"file\":\"group_vars/all.yml\",\"line\":2},\"overrides\":[]}");
  }
}
