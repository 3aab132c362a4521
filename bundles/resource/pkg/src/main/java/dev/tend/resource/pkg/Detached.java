package dev.tend.resource.pkg;

import dev.tend.api.Bytes;
import dev.tend.api.Log;
import dev.tend.api.machine.Command;
import dev.tend.api.machine.Exit;
import dev.tend.api.machine.SecretVariables;
import dev.tend.kit.SystemTool;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Runs a program that must not be cut short. The machine's {@code Processes} would end it on a
 * timeout or a forced stop. This one has its own session and no pipe to Tend, so it outlives both.
 */
public final class Detached {
  private static final SystemTool SETSID =
      new SystemTool("setsid", "install the package util-linux");

  private Detached() {}

  public static Exit run(Command command, Log log) throws IOException, InterruptedException {
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    List<String> words = new ArrayList<>(SETSID.command(List.of("--wait")).arguments());
    words.addAll(command.arguments());
    Path file = Files.createTempFile("tend-pkg-", ".log");
    try (InputStream output = Files.newInputStream(file)) {
      ProcessBuilder builder =
          SecretVariables.removeFrom(new ProcessBuilder(words))
              .directory(new File("/"))
              .redirectInput(new File("/dev/null"))
              .redirectOutput(file.toFile())
              .redirectErrorStream(true);
      builder.environment().putAll(command.environment());
      int status = await(builder.start(), command, log);
      long excess = Math.max(0, Files.size(file) - Exit.outputLimit());
      output.skipNBytes(excess);
      Bytes text = Bytes.copyOf(output.readNBytes(Exit.outputLimit()));
      return new Exit(status, false, text, text, text, excess > 0);
    } finally {
      Files.deleteIfExists(file);
    }
  }

  private static int await(Process process, Command command, Log log) throws InterruptedException {
    try {
      return process.waitFor();
    } catch (InterruptedException e) {
      log.warn(
          "%s is left to finish as process %d, since ending it would break packages"
              .formatted(command.arguments().getFirst(), process.pid()));
      throw e;
    }
  }
}
