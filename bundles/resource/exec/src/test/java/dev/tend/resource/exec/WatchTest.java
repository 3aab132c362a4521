package dev.tend.resource.exec;

import static dev.tend.api.kind.Cause.EVENT;
import static dev.tend.api.kind.Cause.RECHECK;
import static dev.tend.api.kind.Cause.START;
import static dev.tend.linux.RecordingSignal.eventually;
import static dev.tend.resource.exec.ExecSpecBuilder.list;
import static dev.tend.resource.exec.ExecSpecBuilder.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class WatchTest extends ExecFixture {
  @Test
  void watchcmdUsesItsOwnShellWakesByALineAndEndsWithTheWatch() throws Exception {
    fields.shell = "/no/such/shell";
    fields.watchshell = "/bin/sh";
    fields.watchcmd = text("sleep 300 & echo $! >pid; echo line; wait");
    driver.watch(fields.spec());
    driver.signals.awaitChange();
    assertThat(childRuns()).isTrue();
    driver.unwatch();
    assertThat(childRuns()).isFalse();
    assertThat(driver.signals.failures).isEmpty();
  }

  @Test
  void aWatchcmdThatEndsFailsTheWatch() throws Exception {
    fields.watchcmd = list("true");
    driver.watch(fields.spec());
    eventually(() -> !driver.signals.failures.isEmpty());
    assertThat(driver.signals.failures.getFirst()).hasMessageContaining("ended with status 0");
  }

  @Test
  void refreshonlyAlsoRunsForItsWatchcmd() throws Exception {
    fields.refreshonly = true;
    fields.watchcmd = list("true");
    expectInOrder(START, RECHECK);
    apply(EVENT);
    assertThat(runs()).isEqualTo(1);
  }

  @Test
  void losingWhatItCreatedWakesItEachTime() throws Exception {
    fields.creates = Optional.of(folder.resolve("log"));
    driver.watch(fields.spec());
    for (int round = 0; round < 3; round++) {
      apply(round == 0 ? START : EVENT);
      driver.settle();
      assertThat(driver.signals.changes).hasValue(0);
      Files.delete(folder.resolve("log"));
      driver.signals.awaitChange();
    }
  }

  @Test
  void aCommandThatMakesItsFileAndTakesItBackDoesNotWakeItself() throws Exception {
    fields.creates = Optional.of(folder.resolve("made"));
    fields.cmd = text("touch made; rm made; false");
    driver.watch(fields.spec());
    assertThatThrownBy(() -> apply(START)).hasMessageContaining("status 1");
    driver.settle();
    assertThat(driver.signals.changes).hasValue(0);
  }
}
