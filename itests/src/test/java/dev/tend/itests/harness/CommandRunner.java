package dev.tend.itests.harness;

import java.nio.file.Path;
import java.util.List;

/** Where a site's commands run: on this machine, or inside a {@link TestHost}. */
interface CommandRunner {
  CommandRunner LOCAL = (command, folder) -> new ProcessBuilder(command).directory(folder.toFile());

  ProcessBuilder prepare(List<String> command, Path folder);

  /** The process that runs the command, which may not be the one that was started. */
  default ProcessHandle commandOf(Process started) {
    return started.toHandle();
  }
}
