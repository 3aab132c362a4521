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
    rig.watch(fields.spec());
    rig.signals.awaitChange();
    assertThat(childRuns()).isTrue();
    rig.unwatch();
    assertThat(childRuns()).isFalse();
    assertThat(rig.signals.failures).isEmpty();
  }

  @Test
  void aWatchcmdThatEndsFailsTheWatch() throws Exception {
    fields.watchcmd = list("true");
    rig.watch(fields.spec());
    eventually(() -> !rig.signals.failures.isEmpty());
    assertThat(rig.signals.failures.getFirst()).hasMessageContaining("ended with status 0");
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
    rig.watch(fields.spec());
    for (int round = 0; round < 3; round++) {
      apply(round == 0 ? START : EVENT);
      rig.settle();
      assertThat(rig.signals.changes).hasValue(0);
      Files.delete(folder.resolve("log"));
      rig.signals.awaitChange();
    }
  }

  @Test
  void aCommandThatMakesItsFileAndTakesItBackDoesNotWakeItself() throws Exception {
    fields.creates = Optional.of(folder.resolve("made"));
    fields.cmd = text("touch made; rm made; false");
    rig.watch(fields.spec());
    assertThatThrownBy(() -> apply(START)).hasMessageContaining("status 1");
    rig.settle();
    assertThat(rig.signals.changes).hasValue(0);
  }
}
