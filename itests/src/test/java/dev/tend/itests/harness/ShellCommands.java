package dev.tend.itests.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Runs a short shell command that must succeed, and gives its output. */
final class ShellCommands {
  private ShellCommands() {}

  static String run(Path folder, String command) throws IOException {
    return run(CommandRunner.LOCAL, folder, command);
  }

  static String run(CommandRunner runner, Path folder, String command) throws IOException {
    Process process =
        runner.prepare(List.of("sh", "-ec", command), folder).redirectErrorStream(true).start();
    process.getOutputStream().close();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.onExit().join().exitValue()).as("%s: %s", command, output).isZero();
    return output.strip();
  }
}
