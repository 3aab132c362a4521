package dev.tend.itests;

import static dev.tend.itests.harness.Polling.await;
import static dev.tend.itests.harness.Polling.awaitEnd;
import static dev.tend.itests.harness.Polling.isRunning;
import static dev.tend.itests.harness.TestSite.GRAPH;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.TendProcess;
import dev.tend.itests.harness.TestSite;
import java.io.IOException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Stopping, in three steps. */
class SignalTest {
  private static final String STOPPING = "stopping once running actions finish";

  @AutoClose private final TestSite site = new TestSite();

  private TendProcess startBusy(String command, String script) throws IOException {
    site.shell("mkfifo gate");
    site.write("work.sh", script);
    site.resources(
        """
        exec: [{name: work, cmd: sh work.sh, before: "file[later]"}]
        file: [{name: later, path: $DIR/later}]
        """);
    TendProcess tend = site.tend(command, GRAPH).start();
    site.awaitPid("pid");
    return tend;
  }

  @ParameterizedTest
  @CsvSource({"run, INT, 0", "run, TERM, 0", "run, HUP, 0", "apply, INT, 1"})
  void theFirstSignalLetsAnActionFinishAndStartsNoOther(String command, String signal, int status)
      throws IOException {
    TendProcess tend =
        startBusy(command, "exec 3<> gate; echo $$ > pid; read go <&3; touch finished");

    tend.signal(signal).awaitLog(STOPPING);
    site.shell("echo go 1<> gate");

    assertThat(tend.awaitExit().exitedWith(status).out()).contains("stopped before converging");
    assertThat(site.path("finished")).exists();
    assertThat(site.path("later")).doesNotExist();
  }

  @Test
  void theSecondInterruptCancelsTheAction() throws IOException {
    TendProcess tend = startBusy("run", "echo $$ > pid; exec sleep 300");

    tend.signal("INT").awaitLog(STOPPING).stop().succeeded();

    assertThat(isRunning(site.awaitPid("pid"))).isFalse();
  }

  @Test
  void theThirdInterruptDoesNotWaitForACommandThatResists() throws IOException {
    TendProcess tend = startBusy("run", "trap '' TERM; echo $$ > pid; exec sleep 300");

    tend.signal("INT").awaitLog(STOPPING).signal("INT").awaitLog("cancelling").stop().succeeded();

    awaitEnd(site.awaitPid("pid"));
  }

  @Test
  void afterSigtermTheStepsFollowByThemselves() throws IOException {
    TendProcess tend = startBusy("run", "echo $$ > pid; exec sleep 300");

    assertThat(tend.signal("TERM").awaitExit().succeeded().log()).contains(STOPPING, "cancelling");
    assertThat(isRunning(site.awaitPid("pid"))).isFalse();
  }

  @Test
  void anInterruptEndsAWatchCommand() throws IOException {
    site.write("watch.sh", "echo $$ > pid; exec sleep 300");
    site.resources("exec: [{name: x, cmd: /bin/true, watchcmd: sh watch.sh}]");
    TendProcess tend = site.run();
    long watch = site.awaitPid("pid");

    tend.stop().succeeded();

    assertThat(isRunning(watch)).isFalse();
  }

  @Test
  void anInterruptIsKeptWhileTendStartsUp() throws IOException {
    site.resources("noop: [{name: x}]");
    TendProcess tend = site.start();
    // The framework starts its threads after the handlers are set, and before any bundle.
    await()
        .until(
            () -> site.shell("cat /proc/" + tend.pid() + "/task/*/comm || true").contains("Felix"));

    assertThat(tend.stop().status()).isZero();
  }

  @ParameterizedTest
  @CsvSource({"run, 0", "validate, 130"})
  void anInterruptEndsALoadThatHangs(String command, int status) throws IOException {
    site.write("vault.sh", "echo $$ > pid; exec sleep 300");
    site.resources("file: [{name: $DIR/conf, content: !secret {cmd: [sh, vault.sh]}}]");
    TendProcess tend = site.tend(command, GRAPH).start();
    long vault = site.awaitPid("pid");

    assertThat(tend.stop().exitedWith(status).log()).doesNotContain("30 seconds");
    awaitEnd(vault);
  }

  @Test
  void anInterruptWorksAfterAnEditFailedToParse() throws IOException {
    site.resources("noop: [{name: x}]");
    TendProcess tend = site.run();
    site.write(GRAPH, "graph: [");

    assertThat(tend.awaitLog("was refused").stop().status()).isZero();
  }

  @Test
  void anInterruptWorksForAScriptsBackgroundJob() throws IOException {
    site.resources("noop: [{name: x}]");
    TendProcess tend = site.tend("run", GRAPH).after("trap '' INT").start().awaitConverged();

    assertThat(tend.stop().status()).isZero();
  }
}
