package dev.tend.kit.process;

import dev.tend.api.Bytes;
import dev.tend.api.Log;
import dev.tend.api.machine.Command;
import dev.tend.api.machine.Exit;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Runs a program that must not be cut short, such as a package manager. {@link
 * dev.tend.api.machine.Processes} would end it on a timeout or a forced stop. This one has a
 * session of its own and no pipe to Tend, so it outlives both, and Tend itself.
 */
public final class DetachedProcess {
  private DetachedProcess() {}

  /**
   * Runs the command and waits for its end. Its two streams are merged, so {@link Exit#stdout} and
   * {@link Exit#stderr} both equal {@link Exit#output}. A missing program exits with 127.
   *
   * @param command its variables and folder count; it may have no user, group, timeout or input
   * @param harm completes "since ending it would", for the warning that is logged on an interrupt
   * @throws InterruptedException on an interrupt; a program that has started then runs on
   */
  public static Exit run(Command command, Log log, String harm)
      throws IOException, InterruptedException {
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    ProcessBuilder builder = OwnSession.builderFor(command);
    Path file = Files.createTempFile("tend-detached-", ".log");
    try (InputStream output = Files.newInputStream(file)) {
      builder.redirectInput(new File("/dev/null")).redirectOutput(file.toFile());
      Process process = builder.redirectErrorStream(true).start();
      int status;
      try {
        status = process.waitFor();
      } catch (InterruptedException e) {
        log.warn(
            "%s is left to finish as process %d, since ending it would %s"
                .formatted(command.arguments().getFirst(), process.pid(), harm));
        throw e;
      }
      long excess = Math.max(0, Files.size(file) - Exit.outputLimit());
      output.skipNBytes(excess);
      Bytes text = Bytes.copyOf(output.readNBytes(Exit.outputLimit()));
      return new Exit(status, false, text, text, text, excess > 0);
    } finally {
      Files.deleteIfExists(file);
    }
  }
}
