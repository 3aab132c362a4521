package dev.tend.cli.command;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.control.spi.SecretService;
import java.io.Console;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/** Takes a secret from standard input, or at a terminal from a prompt that does not echo. */
final class SecretInput {
  private SecretInput() {}

  static boolean isFromTerminal() {
    try {
      String device = Files.readSymbolicLink(Path.of("/proc/self/fd/0")).toString();
      return device.matches("/dev/(pts/.*|tty.*|console)");
    } catch (IOException _) {
      return false;
    }
  }

  /** No interrupt ends a read of standard input, so another thread reads, and is left behind. */
  static Bytes read() throws Failure, InterruptedException {
    FutureTask<Bytes> reading =
        new FutureTask<>(() ->
            isFromTerminal()
                ? prompt()
                : Bytes.copyOf(System.in.readNBytes(SecretService.MAX_BYTES + 1)));
    Thread.ofPlatform().daemon().start(reading);
    try {
      return reading.get();
    } catch (ExecutionException e) {
      throw e.getCause() instanceof Failure failure
          ? failure
          : new Failure("cannot read the secret from standard input: " + e.getMessage());
    }
  }

  @SuppressWarnings("SystemConsoleNull") // Since JDK 25 it is null again without a terminal.
  private static Bytes prompt() throws Failure {
    Console terminal = System.console();
    if (terminal == null) {
      throw new Failure("cannot ask for the secret while the output is redirected; pipe it in");
    }
    char[] typed = terminal.readPassword("Secret: ");
    if (typed == null || typed.length == 0) {
      return Bytes.EMPTY;
    } else if (!Arrays.equals(typed, terminal.readPassword("Again: "))) {
      throw new Failure(
          "the two differ, so nothing is written; for several lines, use tend secret edit");
    }
    return Bytes.utf8(new String(typed));
  }
}
