package dev.tend.kit.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tend.api.machine.Command;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WorkerProcessTest {
  private static Command shell(String script) {
    return Command.of(List.of("/bin/sh", "-c", script));
  }

  private static WorkerProcess start(String script) throws IOException {
    return WorkerProcess.start(shell(script));
  }

  @Test
  void answersRequestsUntilItIsClosed() throws Exception {
    WorkerProcess worker = start("exec cat");
    try (worker) {
      for (String line : List.of("one", "", "é".repeat(20_000))) {
        worker.send(line);
        assertThat(worker.receive(20_000)).contains(line);
      }
      assertThatThrownBy(() -> worker.send("a\nb")).isInstanceOf(IllegalArgumentException.class);
    }
    assertThat(worker.isAlive()).isFalse();
  }

  @Test
  void leadsItsOwnSessionInTheCommandsFolderAndEnvironment(@TempDir Path folder) throws Exception {
    Command command =
        shell("[ $(cut -d' ' -f6 /proc/$$/stat) = $$ ] && echo $A ${HOME-none} $(pwd -P)")
            .withEnvironment(Map.of("A", "set"))
            .withoutEnvironment(List.of("HOME"))
            .withFolder(folder);
    try (WorkerProcess worker = WorkerProcess.start(command)) {
      assertThat(worker.receive(9000)).contains("set none " + folder.toRealPath());
    }
  }

  @Test
  void aChildThatEndsLeavesItsLastLineAndTheEndOfItsErrors() throws Exception {
    try (WorkerProcess worker = start("seq 5000 >&2; printf last")) {
      assertThat(worker.receive(10)).contains("last");
      assertThat(worker.receive(10)).isEmpty();
      worker.send("dropped");
      assertThat(worker.receive(10)).isEmpty();
      // The wait for the errors is limited, and each further call waits again.
      while (!worker.errorOutput().endsWith("5000\n")) {
        assertThat(worker.receive(10)).isEmpty();
      }
      assertThat(worker.errorOutput()).hasSize(2000);
    }
  }

  @Test
  void aLineWithoutEndKillsIt() throws Exception {
    try (WorkerProcess worker = start("exec cat /dev/zero")) {
      assertThatThrownBy(() -> worker.receive(100)).hasMessageContaining("more than 100");
      assertThat(worker.isAlive()).isFalse();
    }
  }

  @Test
  void anInterruptKillsAChildThatDoesNotReadAndWhatItStarted() throws Exception {
    try (WorkerProcess worker = start("sleep 600 & echo $!; wait")) {
      assertThat(worker.receive(10)).isPresent();
      Thread.currentThread().interrupt();
      assertThatThrownBy(() -> worker.send("x".repeat(1 << 22)))
          .isInstanceOf(InterruptedException.class);
      assertThat(worker.isAlive()).isFalse();
      assertThat(worker.receive(10)).as("no descendant has the pipe open").isEmpty();
    }
  }

  @Test
  void refusesWhatItCannotHonour() {
    assertThatThrownBy(() -> WorkerProcess.start(shell("true").withUser("nobody")))
        .isInstanceOf(IllegalArgumentException.class);
  }
}
