package dev.tend.linux.process;

import static dev.tend.linux.process.TestScripts.awaitPids;
import static dev.tend.linux.process.TestScripts.sh;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tend.api.Subscription;
import dev.tend.api.machine.Command;
import dev.tend.api.machine.Exit;
import dev.tend.linux.NameService;
import dev.tend.linux.RecordingSignal;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class CommandTerminationTest {
  /** Each of the sleepers after the first can be found in one way only. */
  private static final String FAMILY =
      """
      sleeper='echo $$ >>pids; exec sleep 300'
      sh -c "trap '' TERM; $sleeper" &
      env -i setsid sh -c "trap '' TERM; $sleeper" >/dev/null 2>&1 &
      (env -i bash -c 'set -m; sh -c "$0" &' "$sleeper" >/dev/null 2>&1 &)
      (setsid sh -c "$sleeper" >/dev/null 2>&1 &)
      (env -i setsid sh -c "$sleeper" &)
      echo $$ >>pids
      wait
      """;

  @TempDir Path folder;
  @AutoClose private final LinuxProcesses processes = new LinuxProcesses(new NameService());

  @Test
  void aTimeoutEndsTheWholeFamily() throws Exception {
    Exit exit = processes.run(family().withTimeout(Duration.ofSeconds(3)));
    assertThat(exit.timedOut()).isTrue();
    assertThat(members()).noneMatch(TestScripts::isRunning);
  }

  @Test
  void anInterruptEndsTheWholeFamilyAndNoOtherCommand() throws Exception {
    processes.follow(
        sh("echo $$ >other; exec sleep 300").withFolder(folder), new RecordingSignal());
    FutureTask<Exit> run = new FutureTask<>(() -> processes.run(family()));
    Thread thread = Thread.ofVirtual().start(run);
    List<Integer> members = members();

    thread.interrupt();

    assertThatThrownBy(run::get).hasCauseInstanceOf(InterruptedException.class);
    assertThat(members).noneMatch(TestScripts::isRunning);
    assertThat(awaitPids(folder.resolve("other"), 1)).allMatch(TestScripts::isRunning);
  }

  @Test
  void closingASubscriptionEndsTheWholeFamilyInSilence() throws Exception {
    RecordingSignal signals = new RecordingSignal();
    Subscription subscription = processes.follow(family(), signals);
    List<Integer> members = members();

    subscription.close();

    assertThat(members).noneMatch(TestScripts::isRunning);
    assertThat(signals.failures).isEmpty();
  }

  @Test
  void closingKillsWhatRunsAndStartsNoMore() throws Exception {
    FutureTask<Exit> run = new FutureTask<>(() -> processes.run(family()));
    Thread.ofVirtual().start(run);
    List<Integer> members = members();

    processes.close();

    assertThat(run.get().status()).isEqualTo(137);
    assertThat(members).noneMatch(TestScripts::isRunning);
    assertThatThrownBy(() -> processes.run(sh("true"))).hasMessageContaining("stopping");
  }

  @Test
  void aCommandMayCleanUpWhenItTimesOut() throws Exception {
    Command tidy = sh("trap 'echo tidied; exit 0' TERM; sleep 300 & wait");
    Exit exit = processes.run(tidy.withTimeout(Duration.ofSeconds(1)));
    assertThat(exit.stdout().lossyText()).isEqualTo("tidied\n");
    assertThat(exit.succeeded()).isFalse();
  }

  @Test
  void endlessOutputDoesNotPutOffTheTimeout() throws Exception {
    assertThat(processes.run(sh("yes").withTimeout(Duration.ofMillis(300))).timedOut()).isTrue();
  }

  private Command family() {
    return sh(FAMILY).withFolder(folder);
  }

  private List<Integer> members() throws IOException {
    return awaitPids(folder.resolve("pids"), 6);
  }
}
