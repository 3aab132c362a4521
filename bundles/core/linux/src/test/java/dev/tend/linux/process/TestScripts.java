package dev.tend.linux.process;

import static dev.tend.linux.RecordingSignal.eventually;

import dev.tend.api.machine.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;

/** Commands for tests, and questions about the processes that they start. */
final class TestScripts {
  private TestScripts() {}

  static Command sh(String script) {
    return Command.of(List.of("sh", "-c", script));
  }

  static Command command(String... arguments) {
    return Command.of(List.of(arguments));
  }

  static Path file(Path path, String content, String mode) throws IOException {
    Files.writeString(path, content);
    return Files.setPosixFilePermissions(path, PosixFilePermissions.fromString(mode));
  }

  /** Waits for a file to list that many process ids. */
  static List<Integer> awaitPids(Path file, int count) throws IOException {
    eventually(() -> Files.exists(file) && Files.readAllLines(file).size() >= count);
    return Files.readAllLines(file).stream().map(Integer::valueOf).toList();
  }

  /** An orphan may stay a zombie for a while, and that is as dead as Tend can make it. */
  static boolean isRunning(int pid) {
    try {
      return !Files.readString(Path.of("/proc/" + pid + "/stat")).matches("(?s).*\\) [ZX] .*");
    } catch (IOException gone) {
      return false;
    }
  }
}
