package dev.tend.linux.process;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.Signal;
import dev.tend.api.machine.Exit;
import org.jspecify.annotations.Nullable;

/** Turns the lines of a followed command into signals, without keeping them. */
final class LineSignalSink implements OutputSink {
  private static final int KEPT_ERRORS = 16 << 10;

  private final String program;
  private final Signal signal;
  private final TailBuffer stderr = new TailBuffer(KEPT_ERRORS);
  private boolean lineHasText;
  private volatile boolean silent;

  LineSignalSink(String program, Signal signal) {
    this.program = program;
    this.signal = signal;
  }

  @Override
  public void stdout(byte[] bytes, int length) {
    boolean sawLine = false;
    for (int i = 0; i < length; i++) {
      if (bytes[i] == '\n') {
        sawLine |= lineHasText;
        lineHasText = false;
      } else if (bytes[i] != '\r') {
        lineHasText = true;
      }
    }
    if (sawLine && !silent) {
      signal.changed();
    }
  }

  @Override
  public void stderr(byte[] bytes, int length) {
    stderr.add(bytes, length);
  }

  @Override
  public Exit exit(int status, boolean timedOut) {
    stdout(new byte[] {'\n'}, 1); // The last line may lack its end.
    Bytes errors = stderr.bytes();
    return new Exit(status, timedOut, Bytes.EMPTY, errors, errors, stderr.isTruncated());
  }

  @Override
  public boolean allowsDaemons() {
    return false;
  }

  void silence() {
    silent = true;
  }

  void ended(@Nullable Exit exit, @Nullable Throwable problem) {
    if (silent) {
      return;
    }
    if (exit != null) {
      String how = exit.timedOut() ? "timed out" : "ended with status " + exit.status();
      String message = "the watch command " + program + " " + how + "; it must keep running";
      signal.failed(new Failure(message, exit.tail()));
    } else if (problem instanceof Failure failure) {
      signal.failed(failure);
    } else {
      signal.failed(new Failure("lost track of the watch command " + program + ": " + problem));
    }
  }
}
