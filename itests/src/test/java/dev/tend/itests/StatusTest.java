package dev.tend.itests;

import static dev.tend.itests.harness.TestSite.GRAPH;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.ProjectPaths;
import dev.tend.itests.harness.TendProcess;
import dev.tend.itests.harness.TendResult;
import dev.tend.itests.harness.TestSite;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** {@code tend status} and {@code tend wait}. */
class StatusTest {
  @AutoClose private final TestSite site = new TestSite();

  @Test
  void tellsEachStateAndOnlyCheckMakesItAFailure() throws IOException {
    site.resources(
        """
        noop: [{name: "fine\\e[2J"}]
        exec: [{name: bad, cmd: 'false'}, {name: next, cmd: 'true', after: "exec[bad]"}]
        absent: [{name: x}]
        """);
    site.write("deploy/broken.jar", "no jar");
    site.shell("chmod -R go-w deploy");
    site.run("--deploy-dir", "deploy");

    TendResult json = site.tend("status", "--json").finish().succeeded();
    assertThat(json.json().get("gapi").asString()).isEqualTo("yaml");
    assertThat(json.json().get("converged").asBoolean()).isTrue();
    assertThat(json.json().required("healthy").asBoolean()).isFalse();
    assertThat(json.json().get("error").isNull()).isTrue();
    assertThat(json.json().get("resources").findValuesAsString("state"))
        .containsExactlyInAnyOrder("ok", "failed", "blocked", "missing-kind");
    assertThat(json.resource("exec[bad]").get("error").asString()).contains("status 1");
    assertThat(json.json().at("/plugins/0/error").isString()).isTrue();
    assertThat(site.tend("status", "--check").finish().failed().out())
        .contains("noop[fine\\x1b[2J]", "plugin broken.jar: refused: ")
        .endsWith("not healthy: 1 ok, 1 failed, 1 blocked, 1 missing-kind; GAPI yaml\n");
  }

  @Test
  void withNoTendRunningEachClientSaysSo() throws IOException {
    TendResult status = site.tend("status", "--json").finish().failed();

    assertThat(status.json().required("healthy").asBoolean()).isFalse();
    assertThat(status.log()).contains("no Tend is running with the prefix " + site.path("prefix"));
    assertThat(site.tend("wait", "--timeout=1").finish().failed().log()).isEqualTo(status.log());
    assertThat(site.command("lb").failed().log()).isEqualTo(status.log());
    assertThat(site.path("prefix")).doesNotExist();
  }

  @Test
  void waitsForATendThatIsYetToStartAndThenForEachEdit() throws IOException {
    site.resources("file: [{name: $DIR/made, content: one}]");
    TendProcess waiting = site.tend("wait", "--timeout", "60").start();
    site.start();
    waiting.awaitExit().succeeded();
    assertThat(site.path("made")).hasContent("one");

    site.resources("file: [{name: $DIR/made, content: two}]");
    site.tend("wait").finish().succeeded();
    assertThat(site.path("made")).hasContent("two");

    site.resources("file: [{name: $DIR/made, contnet: three}]");
    assertThat(site.tend("wait").finish().failed().out()).contains("error: graph.yaml:3:");
  }

  @Test
  void aWaitThatTheRunningTendHasStartedFailsAtOnce() throws IOException {
    Path program = ProjectPaths.DISTRIBUTION.resolve("bin/tend");
    site.write("work.sh", "'" + program + "' wait --prefix $DIR/prefix 2> said; echo $? > status");
    site.resources("exec: [{name: waits, cmd: sh work.sh}]");

    site.run();

    assertThat(site.lines("status")).containsExactly("1");
    assertThat(site.path("said")).content().contains("cannot wait for the Tend that has started");
  }

  @Test
  void givesUpAndShowsWhatIsStillRunning() throws IOException {
    site.shell("mkfifo gate");
    site.write("work.sh", "exec 3<> gate; echo $$ > pid; read go <&3");
    site.resources("exec: [{name: slow, cmd: sh work.sh}]");
    site.start();
    site.awaitPid("pid");

    TendResult late = site.tend("wait", "--timeout", "1", "--json").finish().failed();
    assertThat(late.log()).contains("gave up waiting after 1 s");
    assertThat(late.resource("exec[slow]").get("state").asString()).isEqualTo("running");

    site.shell("echo go 1<> gate");
    site.tend("wait").finish().succeeded();
  }

  @Test
  void aClientLoadsNoFelixAndARunNoGogoUntilItIsNeeded() throws IOException {
    site.resources("noop: [{name: a}]");
    site.tend("run", GRAPH).env("TEND_JAVA_OPTS", "-Xlog:class+load:file=run.log").start();
    site.tend("wait", "--timeout=60")
        .env("TEND_JAVA_OPTS", "-Xlog:class+load:file=client.log")
        .finish()
        .succeeded();

    assertThat(site.lines("client.log"))
        .anyMatch(line -> line.contains("dev.tend.control.socket.ControlClient"))
        .noneMatch(line -> line.contains("org.apache.felix.scr"));
    assertThat(site.lines("run.log")).noneMatch(line -> line.contains("felix.gogo"));
    site.command("lb").succeeded();
    assertThat(site.lines("run.log")).anyMatch(line -> line.contains("felix.gogo"));
  }

  @Test
  void mistakesGetTheUsualHelp() throws IOException {
    assertThat(site.tend("status", "--chek").finish().failed().log()).contains("mean --check?");

    assertThat(site.tend("wait", "--timeout=x").finish().failed().log()).contains("whole number");
    assertThat(site.tend("wait", "--help").finish().succeeded().out()).contains("--timeout=N");
  }
}
