package dev.tend.itests.world;

import static dev.tend.itests.harness.Polling.await;
import static dev.tend.itests.harness.TestSite.GRAPH;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.EtcdFleet;
import dev.tend.itests.harness.TendProcess;
import dev.tend.itests.harness.TendResult;
import dev.tend.itests.harness.TestSite;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code @@name} and {@code collect}. */
class ExportsTest {
  private static final String COLLECTOR =
      """
      graph: collector
      resources:
        file: [{name: $DIR/in/, purge: true}]
        exec: [{name: reload, cmd: echo >> $DIR/reloads, shell: /bin/sh, refreshonly: true}]
      collect:
      - {kind: file, pattern: $DIR/in/, host: web*, notify: "exec[reload]"}
      """;

  @AutoClose private final EtcdFleet fleet = new EtcdFleet();
  private final TestSite exporter = fleet.site();
  private final TestSite collector = fleet.site();

  private void awaitCollected(String names) {
    await().untilAsserted(() -> assertThat(collector.shell("ls in | xargs")).isEqualTo(names));
  }

  private TendProcess collect() throws IOException {
    collector.write(GRAPH, COLLECTOR);
    return collector.run(fleet.as("collector"));
  }

  @Test
  void followsExportsOfAnyNameAndPurgesThoseThatAreWithdrawn() throws IOException {
    fleet.startEtcd();
    TendProcess tend = collect();
    String odd = "- {name: \"@@a/../b %2F+*\\n[é😀]\\0\", path: /x/odd, content: odd}\n";
    exporter.resources("file:\n" + odd + "- {name: '@@/x/plain', content: one}");
    exporter.apply(fleet.as("db")).succeeded();
    exporter.apply(fleet.as("web1")).succeeded();
    collector.awaitContent("in/odd", "odd");
    collector.awaitContent("in/plain", "one");
    collector.awaitLines("reloads", 1);

    exporter.resources("file: [{name: '@@/x/plain', content: two}]");
    exporter.apply(fleet.as("web1")).succeeded();
    collector.awaitContent("in/plain", "two");
    awaitCollected("plain");

    exporter.resources("noop: [{name: nothing}]");
    exporter.apply(fleet.as("web1")).succeeded();
    awaitCollected("");
    tend.stop().succeeded();
  }

  @Test
  void noopAndRefusedGraphsPublishNothing() throws IOException {
    fleet.startEtcd();
    exporter.resources("file: [{name: '@@/kept'}]");
    exporter.apply(fleet.as("web1")).succeeded();
    List<String> before = fleet.keys("");
    assertThat(before).contains("/tend/v1/hosts/web1/exports/file/%2Fkept/1");

    exporter.resources("file: [{name: '@@/new'}]\nkv: [{name: a, key: k, value: v}]");
    exporter.apply(fleet.as("web1", "--noop")).succeeded();
    exporter.resources("file: [{name: '@@/new'}]\nnoop: [{name: a, after: 'noop[a]'}]");
    exporter.apply(fleet.as("web1")).failed();
    assertThat(fleet.keys("")).isEqualTo(before);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          content: !secret hunter2   | holds a secret
          content: !ref noop[a].x    | cannot hold a reference
          source: beside-the-graph   | must be an absolute path
          contnet: x                 | did you mean "content"
          """)
  void refusesToExport(String field, String complaint) throws IOException {
    exporter.resources("file:\n- name: '@@/a'\n  " + field);
    assertThat(exporter.tend("validate", GRAPH).finish().failed().log())
        .contains(complaint)
        .doesNotContain("hunter2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          password_hash | user: [{name: "@@bob", password_hash: hunter2}]
          headers       | download: [{name: "@@/a", url: "https://a.invalid/", headers: {X: hunter2}}]
          """)
  void aFieldThatItsKindMarksAsSecretIsNeitherExportedNorSaved(String field, String resource)
      throws IOException {
    exporter.resources(resource);
    assertThat(exporter.tend("plan", GRAPH, "--out", "saved.plan").finish().failed().log())
        .contains("holds a secret in " + field)
        .doesNotContain("hunter2");
    assertThat(exporter.path("saved.plan")).doesNotExist();
  }

  @Test
  void aPatternAdmitsOnlyPlainContentUnlessTheCollectAllowsMore() throws IOException {
    fleet.startEtcd();
    collector.write("private", "root's");
    collector.write("in/kept", "mine");
    exporter.resources(
        """
        file:
        - {name: '@@/x/plain', content: a, mode: '0640', state: exists, force: false, owner: ''}
        - {name: '@@/x/validate', content: a, validate: 'touch %1$s/ran %%'}
        - {name: '@@/x/source', source: %1$s/private}
        - {name: '@@/x/target', target: %1$s/private}
        - {name: '@@/x/set-uid', content: a, mode: '4755'}
        - {name: '@@/x/symbolic', content: a, mode: o+w}
        - {name: '@@/x/owner', content: a, owner: nobody}
        - {name: '@@/x/force', content: a, force: true}
        - {name: '@@/x/folder/'}
        - {name: '@@/x/meta', content: a, meta: {lock: reboot}}
        - {name: '@@/x/kept', state: absent}
        - {name: '@@/x/chmod', mode: '0644'}
        """
            .formatted(collector.path("")));
    exporter.apply(fleet.as("web1")).succeeded();

    collector.write(GRAPH, "graph: c\ncollect: [{kind: file, pattern: $DIR/in/}]");
    TendResult confined = collector.apply(fleet.as("collector", "--json")).failed();
    assertThat(confined.json().at("/world/skipped")).hasSize(11);
    assertThat(confined.log()).contains("allow: [validate]", "allow: [directory]");
    assertThat(collector.shell("ls in | xargs")).isEqualTo("kept plain");
    assertThat(collector.path("ran")).doesNotExist();

    collector.write(GRAPH, "graph: c\ncollect: [{kind: file, pattern: $DIR/in/, allow: [target]}]");
    collector.apply(fleet.as("collector"));
    assertThat(collector.shell("ls in | xargs")).isEqualTo("kept plain target");
  }

  @Test
  void skipsWhatIsMalformedInvalidOrOutsideItsFolder() throws IOException {
    fleet.startEtcd();
    List<String> unusable =
        List.of(
            "\"path\": \"/x/a\", \"basename\": \"../escaped\"",
            "\"path\": \"/x/a\", \"basename\": \"sub/../../escaped\"",
            "\"path\": \"/x/a\", \"basename\": \"sub/deeper\"",
            "\"path\": \"/x/a\", \"basename\": \"/escaped\"",
            "\"path\": \"/x/a\", \"basename\": \"./\", \"mode\": \"0777\"",
            "\"path\": \"/x/../\", \"mode\": \"0777\"",
            "\"path\": \"..\"",
            "\"path\": \"/\", \"mode\": \"0777\"",
            "\"path\": \"/x/copy\", \"source\": \"graph.yaml\"",
            "\"path\": \"/x/typo\", \"contnet\": \"\"",
            "not JSON");
    for (int i = 0; i < unusable.size(); i++) {
      fleet.put(
          "hosts/web1/exports/file/bad" + i + "/1", "{\"fields\": {" + unusable.get(i) + "}}");
    }
    fleet.put("hosts/web1/exports/file/..%2F..%2Fby-name/1", "{\"fields\": {\"dirname\": \"/\"}}");
    fleet.put("hosts/web1/exports/stray", "{}");
    fleet.put("hosts/web1/generation", "1");

    collect();
    TendResult status = collector.tend("wait", "--json").finish().failed();
    assertThat(status.json().at("/world/skipped")).hasSize(unusable.size() + 1);
    assertThat(collector.tend("status").finish().out())
        .contains("world: file[bad0], exported by web1, is skipped", "is not directly in");
    assertThat(collector.shell("ls . in | xargs"))
        .isEqualTo(".: graph.yaml in prefix reloads in: by-name");
    assertThat(List.of(collector.mode(""), collector.mode("in"))).doesNotContain("777");
  }

  @Test
  void keepsWhatItCollectedWhileTheWorldIsUnreachableAndSaysSo() throws IOException {
    fleet.startEtcd();
    exporter.resources("file: [{name: '@@/x/a', content: one}]");
    exporter.apply(fleet.as("web1")).succeeded();
    TendProcess tend = collect();
    fleet.killEtcd();
    tend.awaitLog("unreachable");
    TendResult status = collector.tend("status", "--check").finish().failed();
    assertThat(status.out()).contains("world: unreachable: ");
    tend.stop();

    collector.write("in/a", "spoiled");
    collector.start(fleet.as("collector"));
    collector.awaitContent("in/a", "one");
    fleet.startEtcd();
    await().until(() -> collector.tend("wait").finish().status() == 0);
  }

  @Test
  void anApplyThatCannotReachTheWorldDoesTheRestAndFails() throws IOException {
    String locked = "  msg: [{name: locked, body: hello, meta: {lock: l}}]\ncollect:";
    collector.write(GRAPH, COLLECTOR.replace("collect:", locked));
    collector.write("in/earlier", "");
    TendResult ending = collector.apply(fleet.as("collector", "--json")).failed();
    assertThat(ending.log()).contains("world: unreachable: ");
    assertThat(ending.json().at("/world/error").asString()).isNotEmpty();
    assertThat(ending.resultOf("exec[reload]")).isEqualTo("unchanged");
    assertThat(ending.resultOf("msg[locked]")).isEqualTo("skipped");
    assertThat(collector.path("in/earlier")).exists();
  }
}
