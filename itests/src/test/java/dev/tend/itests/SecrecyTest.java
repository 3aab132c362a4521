package dev.tend.itests;

import static dev.tend.itests.harness.TestSite.GRAPH;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.TendResult;
import dev.tend.itests.harness.TestSite;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Secrets reach their files and commands, and nothing else. */
class SecrecyTest {
  private static final String SECRET = "hunter2xyzzy";

  @AutoClose private final TestSite site = new TestSite();

  @Test
  void newFileWithASecretIsPrivateUnlessItsModeIsGiven() throws IOException {
    site.shell("install -m 640 /dev/null kept");
    site.resources(
        """
        file:
        - {name: $DIR/new, content: !secret hunter2}
        - {name: $DIR/kept, content: !secret hunter2}
        - {name: $DIR/open, content: !secret hunter2, mode: 0644}
        """);
    site.apply().succeeded();
    assertThat(site.shell("stat -c %a new kept open | xargs")).isEqualTo("600 640 644");

    site.resources("file: [{name: $DIR/new, content: none}]");
    assertThat(site.apply().succeeded().all()).contains("1 changed").doesNotContain("hunter2");
  }

  @BeforeEach
  void secretsGoEverywhereTheyCan() throws IOException {
    site.write("vault", SECRET + "file");
    site.write("old", SECRET + "old");
    site.shell("chmod 600 old");
    site.write(
        GRAPH,
        """
        graph: test
        vars:
          inline: !secret %sinline
        resources:
          password: [{name: p}]
          file:
          - {name: $DIR/old, content: !secret {env: TOKEN}}
          - {name: $DIR/rendered, content: !text "key={{ inline }}"}
          - {name: $DIR/fetched, content: !secret {cmd: [cat, vault]}}
          - {name: $DIR/password, content: !ref "password[p].password"}
          - {name: $DIR/echoed, content: !ref "exec[echo].stdout"}
          - {name: $DIR/owned, owner: !var inline}
          exec:
          - {name: echo, cmd: [echo, !secret {file: vault}]}
          - {name: args, shell: /bin/sh, cmd: !text "echo {{ inline }}; exit 1"}
          - {name: absent, cmd: !var inline}
          - name: env
            shell: /bin/sh
            cmd: echo $A $B; exit 1
            env: {A: !var inline, B: !ref "password[p].password"}
          msg: [{name: m, body: !var inline}]
        """
            .formatted(SECRET));
  }

  private TendResult tend(String command) throws IOException {
    return site.tend(command.split(" ", -1))
        .with(GRAPH, "--verbose")
        .env("TOKEN", SECRET + "env")
        .finish();
  }

  @ParameterizedTest
  @ValueSource(strings = {"apply --json", "run -t 0 --graphviz dot"})
  void applyingShowsNoSecretAndStoresNoPassword(String command) throws IOException {
    TendResult ending = tend(command).failed();

    assertThat(site.path("old")).hasContent(SECRET + "env");
    assertThat(site.path("rendered")).hasContent("key=" + SECRET + "inline");
    assertThat(site.path("echoed")).hasContent(SECRET + "file");
    String password = Files.readString(site.path("password"));
    assertThat(ending.all()).contains("exec[env]: failed").doesNotContain(SECRET, password);
    assertThat(site.lines("dot")).noneMatch(line -> line.contains(SECRET));
    assertThat(site.shell("grep -rl " + password + " prefix || true")).isEmpty();
    assertThat(site.mode("prefix")).isEqualTo("700");
  }

  @ParameterizedTest
  @ValueSource(strings = {"apply --noop --json", "validate", "graph", "graph --json"})
  void lookingShowsNoSecret(String command) throws IOException {
    assertThat(tend(command).all()).containsPattern("valid|rendered").doesNotContain(SECRET);
  }

  @Test
  void anErrorInTheGraphDoesNotQuoteASecret() throws IOException {
    site.resources(
        """
        file: [{name: $DIR/a, mode: !secret %1$s, state: !secret %1$s}]
        exec: [{name: x, cmd: x, timeout: !secret %1$s, cwd: !secret %1$s}]
        """
            .formatted(SECRET));

    assertThat(tend("validate --json").failed().all()).contains("4 errors").doesNotContain(SECRET);
  }

  @Test
  void theContentOfAPrivateFileStaysOutOfDiffs() throws IOException {
    site.resources("file: [{name: $DIR/old, content: " + SECRET + "new}]");

    assertThat(tend("apply --json").succeeded().all()).contains("1 changed").doesNotContain(SECRET);
  }

  @Test
  void noChildInheritsAVariableThatHoldsASecret() throws IOException {
    site.write(
        GRAPH,
        """
        graph: test
        vars: {unused: !secret {env: UNUSED}}
        resources:
          file:
          - {name: $DIR/fetcher, content: !secret {cmd: [env]}}
          - {name: $DIR/token, content: !secret {env: TOKEN}}
          exec:
          - {name: unrelated, shell: /bin/sh, cmd: env > $DIR/unrelated}
          - {name: named, shell: /bin/sh, cmd: env > $DIR/named, env: {TOKEN: !secret {env: TOKEN}}}
        """);
    var _ =
        site.tend("run", GRAPH)
            .env("TOKEN", SECRET)
            .env("UNUSED", SECRET + "unused")
            .env("PLAIN", "yes")
            .start();
    site.awaitShell("cat fetcher unrelated named | grep -c ^PLAIN=yes || true", "3");
    site.resources("exec: [{name: later, shell: /bin/sh, cmd: env > $DIR/later}]");
    site.awaitShell("grep ^PLAIN= later || true", "PLAIN=yes");
    assertThat(site.shell("grep " + SECRET + " fetcher unrelated named later"))
        .isEqualTo("named:TOKEN=" + SECRET);
  }
}
