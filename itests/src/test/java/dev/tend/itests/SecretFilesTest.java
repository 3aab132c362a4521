package dev.tend.itests;

import static dev.tend.itests.harness.TestSite.GRAPH;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.TestSite;
import java.io.IOException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A file that holds a secret: who may read it, what its diffs show, and what is kept of it. */
class SecretFilesTest {
  @AutoClose private final TestSite site = new TestSite();

  private void graph(String onRemove, String resources) throws IOException {
    site.write(
        GRAPH,
        "graph: test\non_remove: %s\nvars: {pw: !secret {file: vault}}\nresources:\n%s"
            .formatted(onRemove, resources.indent(2)));
  }

  private String plan() throws IOException {
    return site.tend("plan", GRAPH, "--show-diff").finish().succeeded().all();
  }

  private String stored(String pattern) throws IOException {
    return site.shell("grep -rlE '" + pattern + "' prefix || true");
  }

  @BeforeEach
  void fillTheVault() throws IOException {
    site.shell("chmod 755 .; echo first-secret > vault");
  }

  @Test
  void aSecretGoesIntoAFileThatEveryoneCanReadOnlyIfAModeIsDeclared() throws IOException {
    site.shell("for f in whole edited symbolic allowed; do echo old > $f; chmod 644 $f; done");
    graph(
        "keep",
        """
        file:
        - {name: $DIR/whole, content: !var pw}
        - {name: $DIR/symbolic, content: !var pw, mode: u+x}
        - {name: $DIR/allowed, mode: 0644}
        line:
        - {name: edited, file: $DIR/edited, content: !var pw}
        - {name: allowed, file: $DIR/allowed, content: !var pw}
        """);
    assertThat(site.apply().failed().all())
        .contains("whole has mode 0644", "edited has mode 0644", "declare its mode", "3 failed");
    assertThat(site.shell("grep -l first-secret whole edited symbolic allowed"))
        .isEqualTo("allowed");
  }

  @Test
  void aCopyOfAFileWithASecretIsGuardedLikeThatFile() throws IOException {
    site.shell("mkdir s; echo old > open; chmod 644 open");
    String copies =
        """
        file:
        - {name: $DIR/s/conf, content: !text "pw = {{ pw }}"}
        - {name: $DIR/mirror/, source: $DIR/s/, recurse: true, after: "file[$DIR/s/conf]"}
        - {name: $DIR/open, source: $DIR/s/conf%s}
        """;
    graph("keep", copies.formatted(""));
    assertThat(site.apply().failed().all()).contains("open has mode 0644", "1 failed");
    assertThat(site.path("open")).hasContent("old");

    graph("keep", copies.formatted(", mode: 0644"));
    site.apply().succeeded();
    site.write("vault", "second-secret");
    site.apply().succeeded();
    assertThat(site.path("mirror/conf")).hasContent("pw = second-secret");
    graph("keep", "file: [{name: $DIR/open, content: plain}]");

    assertThat(site.apply().succeeded().all()).contains("changed").doesNotContain("-secret");
    assertThat(stored("first-secret|second-secret")).isEmpty();
  }

  @Test
  void anUndoThatBringsASecretBackDoesNotShowIt() throws IOException {
    graph("keep", "file: [{name: $DIR/conf, mode: 0644, content: !text 'pw = {{ pw }}'}]");
    site.apply().succeeded();
    graph("undo", "file: [{name: $DIR/conf, mode: 0644, content: maintenance}]");
    site.apply().succeeded();

    assertThat(site.apply("--destroy").succeeded().all()).doesNotContain("first-secret");
    assertThat(site.path("conf")).hasContent("pw = first-secret");
  }

  @Test
  void theModeAndTheOtherLinesCanBeReviewedButNoSecretPresentOrPast() throws IOException {
    String file =
        "file: [{name: $DIR/conf, mode: %s, content: !text \"port = %d\\npw = {{ pw }}\\nb64 = {{ pw | b64encode }}\\n\"}]";
    graph("keep", file.formatted("0640", 80));
    site.apply().succeeded();
    site.write("vault", "second-secret");
    graph("keep", file.formatted("0644", 81));
    assertThat(plan())
        .contains("mode: 0640 -> 0644", "-port = 80", "+port = 81")
        .contains("-pw = (hidden)", "+pw = (secret)", "+b64 = (secret)")
        .doesNotContain("-secret", "Zmlyc3", "c2Vjb25");
    assertThat(site.apply().succeeded().all()).contains("0640 -> 0644").doesNotContain("-secret");

    graph("keep", "file: [{name: $DIR/conf, content: \"port = 81\\nnone\\n\"}]");
    assertThat(plan()).contains("+none").doesNotContain("-secret", "c2Vjb25");
    assertThat(site.apply().succeeded().all()).contains("1 changed").doesNotContain("-secret");
    assertThat(stored("(first|second)-secret|Zmlyc3|c2Vjb25")).isEmpty();
    assertThat(
            site.tend("ledger", "show", "file[" + site.path("conf") + "]", "--content", "last")
                .finish()
                .succeeded()
                .out())
        .isEqualTo("port = 81\npw = (secret)\nb64 = (secret)\n");

    graph("keep", "file: [{name: $DIR/conf, content: \"port = 81\\nother\\n\"}]");
    assertThat(plan()).contains("-none", "+other");
  }

  @Test
  void noSecretIsStoredAcrossARotationAndAllIsUndone() throws IOException {
    site.shell("echo theirs > env; echo earlier > conf; chmod 600 env conf");
    String resources =
        """
        file: [{name: $DIR/conf, content: !text "pw = {{ pw }}"}]
        exec:
        - name: account
          shell: /bin/sh
          cmd: !text "test {{ pw }}"
          undocmd: echo $PW > $DIR/undone
          env: {PW: !text "is {{ pw }}"}
        line:
        - {name: a, file: $DIR/env, match: ^A=, content: !text "A={{ pw }}"}
        """;
    graph("undo", resources);
    site.apply().succeeded();
    site.write("vault", "second-secret");
    site.apply().succeeded();
    graph("undo", resources + "- {name: b, file: $DIR/env, content: !secret B=third-secret}");
    site.apply().succeeded();
    assertThat(stored("(first|second|third)-secret")).isEmpty();

    site.shell("rm vault");
    site.resources("noop: [{name: n}]");
    assertThat(site.apply().failed().all()).contains("exec[account]", "cannot be read again");
    assertThat(site.shell("cat env conf")).isEqualTo("theirs\nearlier");
    site.write("vault", "fourth-secret");
    assertThat(site.apply().succeeded().all()).doesNotContain("fourth-secret");
    assertThat(site.lines("undone")).containsExactly("is fourth-secret");
  }

  @Test
  void aSecretOutputIsStoredUntilItsCommandIsUndoneOrForgotten() throws IOException {
    graph(
        "undo",
        """
        exec:
        - {name: a, shell: /bin/sh, cmd: echo undone-$PW, undocmd: "true", env: {PW: !var pw}}
        - {name: b, shell: /bin/sh, cmd: "echo kept-$PW; echo unread-$PW >&2", env: {PW: !var pw}, on_remove: keep}
        file:
        - {name: $DIR/a, content: !ref "exec[a].stdout"}
        - {name: $DIR/b, content: !ref "exec[b].stdout"}
        """);
    site.apply().succeeded();
    assertThat(stored("undone-first-secret")).isEqualTo("prefix/ledger.db");
    assertThat(stored("unread-first-secret")).isEmpty();

    site.apply("--destroy").succeeded();
    assertThat(stored("undone-first-secret")).isEmpty();
    assertThat(stored("kept-first-secret")).isEqualTo("prefix/ledger.db");

    site.tend("ledger", "forget", "exec[b]").finish().succeeded();
    assertThat(stored("first-secret")).isEmpty();
  }

  @Test
  void aFileThatBecameUndoableLaterIsStillKnownAsTendsOwn() throws IOException {
    String file = "file: [{name: $DIR/conf, content: !var pw}]";
    graph("keep", file);
    site.apply().succeeded();
    graph("undo", file);
    site.apply().succeeded();
    assertThat(stored("first-secret")).isEmpty();
    site.tend("apply", GRAPH, "--destroy").finish().succeeded();
    assertThat(site.path("conf")).doesNotExist();
  }

  @Test
  void anUndoOpensNoFileThatStillHoldsASecret() throws IOException {
    site.shell("echo old > env; chmod 644 env");
    graph(
        "undo",
        """
        file: [{name: $DIR/env, mode: 0600}]
        line: [{name: a, file: $DIR/env, content: !var pw, on_remove: keep}]
        """);
    site.apply().succeeded();
    assertThat(site.apply("--destroy").all()).contains("holds a secret");
    assertThat(site.mode("env")).isEqualTo("600");
  }
}
