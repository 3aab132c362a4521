package dev.tend.kit.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tend.api.Log;
import dev.tend.api.machine.Command;
import dev.tend.api.machine.Exit;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DetachedProcessTest {
  @TempDir Path folder;
  private final List<String> warnings = new CopyOnWriteArrayList<>();
  private final Log log =
      new Log() {
        @Override
        public void debug(String message) {}

        @Override
        public void info(String message) {}

        @Override
        public void warn(String message) {
          warnings.add(message);
        }
      };

  private Exit run(String script) throws Exception {
    Command command = Command.of(List.of("/bin/sh", "-c", script)).withFolder(folder);
    return DetachedProcess.run(command, log, "do harm");
  }

  @Test
  void givesTheStatusAndBothStreams() throws Exception {
    Exit exit = run("cat; echo out; echo err >&2; exit 3");
    assertThat(exit.status()).isEqualTo(3);
    assertThat(exit.output().lossyText()).isEqualTo("out\nerr\n");
    assertThat(exit.truncated()).isFalse();
  }

  @Test
  void keepsTheEndOfALongOutput() throws Exception {
    Exit exit = run("head -c 2000000 /dev/zero; echo end");
    assertThat(exit.truncated()).isTrue();
    assertThat(exit.output().lossyText()).hasSize(Exit.outputLimit()).endsWith("end\n");
  }

  @Test
  void anInterruptLeavesItToFinish() throws Exception {
    run("mkfifo gate done");
    FutureTask<Exit> task = new FutureTask<>(() -> run("cat gate; echo finished >done"));
    Thread caller = Thread.ofPlatform().start(task);
    // Opening a FIFO waits for its other end, so the program has started.
    try (OutputStream gate = Files.newOutputStream(folder.resolve("gate"))) {
      caller.interrupt();
      assertThatThrownBy(task::get).hasCauseInstanceOf(InterruptedException.class);
      gate.write('\n');
    }
    assertThat(run("cat done").output().lossyText()).isEqualTo("finished\n");
    assertThat(warnings)
        .singleElement()
        .asString()
        .matches("/bin/sh is left to finish as process \\d+, since ending it would do harm");
  }
}
