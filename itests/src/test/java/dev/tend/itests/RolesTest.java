package dev.tend.itests;

import static dev.tend.itests.harness.TestSite.GRAPH;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.TendProcess;
import dev.tend.itests.harness.TendResult;
import dev.tend.itests.harness.TestSite;
import java.io.IOException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Roles, from a plan to the removal of a use. */
class RolesTest {
  @AutoClose private final TestSite site = new TestSite();

  @BeforeEach
  void twoSitesNotifyARoleThatReloads() throws IOException {
    site.shell("mkdir -p roles/vhost roles/server");
    site.write("roles/vhost/page.txt", "page");
    site.write(
        "roles/vhost/role.yaml",
        """
        params: {domain: {type: string}}
        resources:
          file:
          - {name: !var domain, path: !text "$DIR/{{ domain }}", source: page.txt}
          - {name: shared, path: $DIR/shared, content: !secret hunter22}
        """);
    site.write(
        "roles/server/role.yaml",
        """
        resources:
          file: [{name: shared, path: $DIR/shared, content: !secret hunter22}]
          exec: [{name: reload, shell: /bin/sh, cmd: echo reloaded >> log, refreshonly: true}]
        """);
    useSites("[shop, blog]");
  }

  private void useSites(String sites) throws IOException {
    site.write(
        GRAPH,
        """
        graph: test
        use:
        - server
        - role: vhost
          name: !var item
          each: %s
          with: {domain: !var item}
          notify: role[server]
          on_remove: undo
        """
            .formatted(sites));
  }

  @Test
  void aSavedPlanNamesTheRolesAndAUseThatIsTakenOutIsUndone() throws IOException {
    assertThat(site.tend("plan", GRAPH, "--out", "saved.plan").finish().out())
        .contains("+ create file[shop] in role[shop] (vhost)", "exec[reload] in role[server]")
        .doesNotContain("role start", "role end");

    TendResult applied = site.tend("apply", "saved.plan", "--json").finish().succeeded();
    assertThat(applied.json().get("resources").size()).isEqualTo(4);
    assertThat(applied.resource("file[blog]").get("role").asString()).isEqualTo("vhost");
    assertThat(applied.resource("file[shared]").get("uses").size()).isEqualTo(3);
    assertThat(site.lines("log")).hasSize(1);

    useSites("[shop]");
    assertThat(site.apply("--json").succeeded().resultOf("file[blog]")).isEqualTo("removed");
    assertThat(site.path("blog")).doesNotExist();
    assertThat(site.lines("log")).hasSize(2);
  }

  @Test
  void aRunningTendFollowsARolesFileAndShowsTheRole() throws IOException {
    TendProcess tend = site.run();
    site.shell("sed -i 's/source: page.txt/content: edited/' roles/vhost/role.yaml");
    site.awaitContent("blog", "edited");

    assertThat(site.askShell("tend:why file[shop]")).contains("from: role[shop] (vhost)");
    assertThat(tend.stop().succeeded().all()).doesNotContain("role start", "role end");
  }
}
