package dev.tend.itests;

import static dev.tend.itests.harness.Polling.await;
import static dev.tend.itests.harness.TestSite.GRAPH;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.TendProcess;
import dev.tend.itests.harness.TendResult;
import dev.tend.itests.harness.TestSite;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The commands of {@code tend shell}. */
class ShellTest {
  private static final String COUNTED =
      "exec: [{name: count, shell: /bin/sh, cmd: 'echo ran >> $DIR/runs'}]\n";

  @AutoClose private final TestSite site = new TestSite();

  private String out(String line) throws IOException {
    return site.command(line).succeeded().out();
  }

  private String complaint(String line) throws IOException {
    TendResult ending = site.command(line).failed();
    assertThat(ending.out()).isEmpty();
    return ending.log();
  }

  @Test
  void aRedirectionThatCannotBeWrittenFailsTheCommand() throws IOException {
    site.resources("noop: [{name: a}]");
    site.run();

    assertThat(site.command("tend:graph > /dev/full").failed().log())
        .contains("could not be written");
    site.command("tend:graph > $DIR/graph.dot").succeeded();
    assertThat(site.path("graph.dot")).content().contains("noop[a]");
  }

  @Test
  void felixsCommandsAndPipesWork() throws IOException {
    site.resources("noop: [{name: a}]");
    site.run();

    assertThat(out("lb -s | grep -i GOGO | grep -v command")).hasLineCount(1).contains("runtime");
    assertThat(out("scr:list; inspect cap service dev.tend.cli; help; help lb"))
        .contains("TendProgram in bundle", "dev.tend.engine.Control", "gapi:switch NAME")
        .contains("list all installed bundles");
    assertThat(out("say = { echo $it }; say 0644; tend:graph > graph.dot")).endsWith("\n0644\n");
    assertThat(site.path("graph.dot")).content().contains("digraph", "noop[a]");
    assertThat(out("tend:kinds; tend:kinds file; gapi:list")).contains("timer", "Fields:", "yaml");
  }

  @Test
  void aFailureGoesToStandardErrorAndEndsTheLine() throws IOException {
    site.resources("noop: [{name: alpha}]");
    site.run();

    assertThat(complaint("tend:statsu | grep x; lb")).contains("did you mean tend:status?");
    assertThat(complaint("tend:why noop[alpah]; lb")).contains("did you mean noop[alpha]?");
    assertThat(complaint("tend:why alpha | grep -v x")).contains("usage: tend:why kind[name]");
    assertThat(complaint("tend:pause --for 30")).contains("a time such as");
    assertThat(complaint("headers 999")).contains("see help headers");
    assertThat(complaint("lb | grep nothing-has-this")).isEmpty();
  }

  @Test
  void whyTakesANameAsItIsWritten() throws IOException {
    site.resources(
        """
        exec: [{name: bad, cmd: 'false'}]
        file: [{name: $DIR/made}]
        noop: [{name: 'say "it''s $5" | [x] *', after: "exec[bad]"}]
        """);
    site.run();

    assertThat(out("tend:why noop[say \"it's $5\" | [x] *]"))
        .contains("state: blocked", "waits for: exec[bad], which failed");
    assertThat(out("why 'file[$DIR/made]'")).containsPattern("last change: 2\\S+Z, created");
  }

  @Test
  void checkFindsWhatNoWatchSeesAndRefreshRunsACommand() throws IOException {
    site.resources(
        """
        exec:
        - {name: guarded, cmd: touch made, ifcmd: test -e wanted}
        - {name: reload, cmd: touch reloaded, refreshonly: true}
        """);
    site.run();
    site.write("wanted", "");

    out("tend:check exec[guarded]; tend:refresh exec[reload]");
    site.tend("wait").finish().succeeded();

    assertThat(site.path("made")).exists();
    assertThat(site.path("reloaded")).exists();
  }

  @Test
  void aPauseHoldsThroughARestartAndShowsInStatus() throws IOException {
    site.resources("file: [{name: $DIR/my file, content: right}, {name: $DIR/other, content: x}]");
    TendProcess first = site.run();
    out("tend:pause file[$DIR/my file] --for 30m");
    Files.writeString(site.path("my file"), "emergency");
    first.stop().succeeded();

    site.run();
    site.overwriteAndAwaitRepair("other");
    TendResult status = site.tend("status", "--json").finish().succeeded();
    assertThat(status.json().at("/pauses/0/resource").asString()).endsWith("/my file]");
    assertThat(status.json().at("/pauses/0/until").asString()).endsWith("Z");
    assertThat(out("tend:status")).containsPattern("paused: file\\[.*my file], until 2");
    assertThat(site.path("my file")).hasContent("emergency");

    out("tend:resume");
    site.awaitContent("my file", "right");
  }

  @Test
  void aSwitchIsRefusedOrKeepsEqualResourcesAndARestartUndoesIt() throws IOException {
    site.resources(COUNTED + "file: [{name: $DIR/made, content: first}]");
    site.write("there/bad.yaml", "graph: bad\nresources: {file: [{name: /x, contnet: y}]}");
    site.write(
        "there/next one.yaml",
        "graph: next\nresources:\n  "
            + COUNTED
            + "  file: [{name: $DIR/made, content: !var v, mode: !var m}]");
    TendProcess tend = site.run();

    assertThat(from("there", "gapi:switch yaml bad.yaml").failed().log()).contains("bad.yaml:2:");
    assertThat(from("there", "gapi:switch yaml " + GRAPH).failed().log())
        .contains("there/graph.yaml");
    assertThat(complaint("gapi:switch ymal x")).contains("yaml");
    assertThat(out("gapi:current")).isEqualTo("yaml graph.yaml\n");
    site.tend("status", "--check").finish().succeeded();

    from("there", "gapi:switch yaml 'next one.yaml' --var v=1.10 --var=m=0640").succeeded();
    site.tend("wait").finish().succeeded();
    assertThat(site.path("made")).hasContent("1.10");
    assertThat(site.mode("made")).isEqualTo("640");
    assertThat(site.lines("runs")).hasSize(1);
    assertThat(out("gapi:current")).contains("there/next one.yaml' --var v=...");

    tend.stop().succeeded();
    site.run();
    assertThat(site.path("made")).hasContent("first");
  }

  private TendResult from(String folder, String line) throws IOException {
    return site.tend("shell", "-c", line).in(folder).finish();
  }

  @Test
  void pipedCommandsRunUntilOneFailsAndTheirEndLeavesTendRunning() throws IOException {
    site.resources("noop: [{name: a}]");
    site.write("good", "# it's a note\nx = one\n\necho $x\nexit\necho never");
    site.write("bad", "echo one\nnonsense\necho never\n");
    site.run();

    assertThat(piped("good").succeeded().out()).isEqualTo("one\none\n");
    assertThat(piped("bad").failed().out()).isEqualTo("one\n");
    assertThat(piped("/dev/zero").failed().log()).contains("up to 1 MiB");
    piped("/dev/null").succeeded();
    site.tend("status", "--check").finish().succeeded();
  }

  private TendResult piped(String file) throws IOException {
    return site.tend("shell").after("exec < " + file).finish();
  }

  @ParameterizedTest
  @ValueSource(strings = {"0", "dev.tend.cli", "org.apache.felix.scr"})
  void stoppingWhatTheRunNeedsEndsItOnceItsActionsFinish(String bundle) throws IOException {
    site.shell("mkfifo gate");
    site.write("work.sh", "exec 3<> gate; echo $$ > pid; read go <&3");
    site.resources("exec: [{name: slow, cmd: sh work.sh}]");
    TendProcess tend = site.start();
    site.awaitPid("pid");

    site.tend("shell", "-c", "stop " + bundle).start();
    tend.awaitLog("stopping once running actions finish");
    site.shell("echo go 1<> gate");

    assertThat(tend.awaitExit().succeeded().out()).contains("1 changed");
    assertThat(site.path("prefix/control.sock")).doesNotExist();
  }

  @Test
  void aPersonGetsCompletionHistoryAndCancelling() throws IOException {
    site.shell("mkfifo gate");
    site.write("work.sh", "exec 3<> gate; echo $$ > pid; read go <&3");
    site.resources("noop: [{name: two words}]\nexec: [{name: slow, cmd: sh work.sh}]");
    TendProcess tend = site.start();
    site.awaitPid("pid");
    TendProcess shell = site.tend("shell").onTerminal().after("umask 0").start().awaitOut("tend> ");

    shell.type("tend:wh\tnoop[two w\t\r");
    shell.awaitOut("waits for: nothing");
    shell.type("gapi:sw\ty\tnone.yaml\r");
    shell.awaitOut("cannot read none.yaml");
    // A pause waits for the action under way.
    shell.type("tend:pause\r");
    tend.awaitLog("paused");
    shell.type("\u0003");
    shell.awaitOut("cancelled");
    shell.type("tend:resume\r");
    shell.awaitOut("resumed every resource");
    shell.type("exit\r");
    shell.awaitExit().succeeded();

    assertThat(site.mode("prefix/shell.history")).isEqualTo("600");
    TendProcess again = site.tend("shell").onTerminal().start().awaitOut("tend> ");
    again.type("\u0012why\r");
    again.awaitOut("waits for: nothing");
    await().until(() -> again.out().lastIndexOf("tend> ") > again.out().indexOf("waits for"));
    again.type("\u0004");
    again.awaitExit().succeeded();

    site.shell("echo go 1<> gate");
    site.tend("wait").finish().succeeded();
  }
}
