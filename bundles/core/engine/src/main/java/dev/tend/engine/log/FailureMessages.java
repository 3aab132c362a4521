package dev.tend.engine.log;

import dev.tend.api.Failure;
import dev.tend.engine.bind.ResourceSecrets;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.file.FileSystemException;

/** Puts whatever was thrown into words. */
public final class FailureMessages {
  private FailureMessages() {}

  public static Failure of(Throwable thrown) {
    return switch (thrown) {
      case Failure failure -> failure;
      case UncheckedIOException e when e.getCause() != null -> of(e.getCause());
      case InterruptedException _, InterruptedIOException _, ClosedByInterruptException _ ->
          new Failure("cancelled");
      // Without a reason, the JDK's message is only the path.
      case FileSystemException e when e.getReason() == null ->
          new Failure(e.getMessage() + ": " + Failure.reasonOf(e));
      case IOException e when e.getMessage() != null -> new Failure(e.getMessage());
      default ->
          new Failure("a fault in the kind's code (--verbose shows where): " + words(thrown));
    };
  }

  /** A watch's failure as it may be shown. A job masks its own. */
  public static Failure masked(Failure failure, ResourceSecrets secrets) {
    return secrets.any() ? new Failure(secrets.mask(failure.message())) : failure;
  }

  public static String trace(Throwable thrown) {
    StringWriter trace = new StringWriter();
    try {
      thrown.printStackTrace(new PrintWriter(trace));
    } catch (RuntimeException | Error _) {
      return words(thrown);
    }
    return trace.toString().stripTrailing();
  }

  /** A throwable's message is the plugin's code too. */
  private static String words(Throwable thrown) {
    try {
      return thrown.toString();
    } catch (RuntimeException | Error _) {
      return thrown.getClass().getName();
    }
  }
}
