package dev.tend.itests;

import static dev.tend.itests.harness.Polling.await;
import static dev.tend.itests.harness.TestSite.GRAPH;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.TendProcess;
import dev.tend.itests.harness.TestSite;
import java.io.IOException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What a person sees, and what a program reads. */
class TerminalTest {
  private static final String ESCAPE = "\u001b";
  private static final String GREEN = ESCAPE + "[32m";

  @AutoClose private final TestSite site = new TestSite();

  @BeforeEach
  void writeAGraph() throws IOException {
    site.resources("exec: [{name: a, cmd: 'true'}]");
  }

  @Test
  void aTerminalShowsProgressColourAndASummary() throws IOException {
    assertThat(site.tend("apply", GRAPH).onTerminal().finish().succeeded().out())
        .contains("] 0 of 1", GREEN + "exec[a]: changed")
        .endsWith(ESCAPE + "[K1 changed, 0 unchanged\r\n");
  }

  @Test
  void noColorTurnsColourOff() throws IOException {
    assertThat(site.tend("apply", GRAPH).onTerminal().env("NO_COLOR", "1").finish().out())
        .contains("exec[a]: changed")
        .doesNotContain(GREEN);
  }

  @Test
  void aPipeGetsPlainLines() throws IOException {
    site.shell("mkfifo pipe");
    TendProcess tend =
        site.tend("apply", GRAPH).after("exec > pipe 2>&1").env("TERM", "xterm").start();

    assertThat(site.shell("cat pipe"))
        .isEqualTo("exec[a]: changed (cmd: true)\n1 changed, 0 unchanged");
    tend.awaitExit().succeeded();
  }

  @Test
  void controlCStopsARunAndSparesItsCommand() throws IOException {
    site.shell("mkfifo gate");
    site.write("work.sh", "exec 3<> gate; echo $$ > pid; read go <&3");
    site.resources("exec: [{name: a, cmd: sh work.sh}]");
    TendProcess tend = site.tend("run", GRAPH).onTerminal().start();
    site.awaitPid("pid");

    tend.type("\u0003");
    await().untilAsserted(() -> assertThat(tend.out()).contains("stopping"));
    site.shell("echo go 1<> gate");

    assertThat(tend.awaitExit().succeeded().out())
        .containsPattern("\\d\\d:\\d\\d:\\d\\d loaded graph")
        .contains("1 changed");
  }

  @Test
  void neitherANameNorOutputCanForgeALineOrDriveTheTerminal() throws IOException {
    site.resources(
        "exec: [{name: \"a\\nforged\\e[2J\", shell: /bin/sh, cmd: \"printf '\\e[2J'; false\"}]");

    assertThat(site.apply().failed().all())
        .contains("exec[a\\nforged\\x1b[2J]")
        .doesNotContain(ESCAPE, "\nforged");
  }

  @Test
  void aPngIsNotSentToATerminal() throws IOException {
    assertThat(site.tend("graph", GRAPH, "--format=png").onTerminal().finish().failed().out())
        .contains("> graph.png");
  }
}
