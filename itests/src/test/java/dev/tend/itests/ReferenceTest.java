package dev.tend.itests;

import static dev.tend.itests.harness.TestSite.GRAPH;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.TestSite;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** One resource's output in another's field. */
class ReferenceTest {
  @AutoClose private final TestSite site = new TestSite();

  @Test
  void aFileFollowsTheOutputOfACommand() throws IOException {
    site.resources(
        """
        file:
        - {name: $DIR/trigger, content: x, notify: "exec[read]"}
        - {name: $DIR/copy, content: !ref "exec[read].stdout"}
        exec: [{name: read, cmd: cat input}]
        """);
    site.write("input", "one");
    site.run();
    assertThat(site.path("copy")).hasContent("one");

    site.write("input", "two");
    site.overwriteAndAwaitRepair("trigger");

    site.awaitContent("copy", "two");
  }

  @Test
  void theOutputOfAGuardedCommandIsRememberedByALaterProcess() throws IOException {
    site.resources(
        """
        exec: [{name: once, shell: /bin/sh, cmd: "touch done; echo made", creates: $DIR/done}]
        file: [{name: $DIR/copy, content: !ref "exec[once].stdout"}]
        """);
    site.apply().succeeded();
    Files.delete(site.path("copy"));

    assertThat(site.apply("--json").succeeded().resultOf("exec[once]")).isEqualTo("unchanged");
    assertThat(site.path("copy")).hasContent("made");
  }

  @Test
  void aSavedPasswordIsTheSameInALaterProcess() throws IOException {
    site.resources(
        """
        password: [{name: app, length: 20, saved: true}]
        file: [{name: $DIR/token, mode: 0600, content: !ref "password[app].password"}]
        """);
    site.apply().succeeded();
    assertThat(site.path("token")).content().matches("[A-Za-z]{20}");

    assertThat(site.apply().succeeded().out()).isEqualTo("0 changed, 2 unchanged\n");
  }

  @Test
  void underNoopTheReaderOfAnOutputToComeIsUnknown() throws IOException {
    site.resources(
        """
        exec: [{name: x, cmd: echo hi}]
        file: [{name: copy, path: $DIR/copy, content: !ref "exec[x].stdout"}]
        """);

    assertThat(site.apply("--noop", "--json").succeeded().resultOf("file[copy]"))
        .isEqualTo("unknown");
    assertThat(site.path("copy")).doesNotExist();
  }

  @Test
  void validateNamesAnOutputThatDoesNotExist() throws IOException {
    site.resources(
        """
        exec: [{name: x, cmd: echo hi}]
        file: [{name: $DIR/copy, content: !ref "exec[x].stdot"}]
        """);

    assertThat(site.tend("validate", GRAPH).finish().failed().log())
        .contains("graph.yaml:4:", "stdot", "did you mean \"stdout\"?");
  }
}
