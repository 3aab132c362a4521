package dev.tend.kit.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tend.api.Failure;
import dev.tend.api.machine.Command;
import java.io.EOFException;
import java.io.IOException;
import java.io.Reader;
import java.nio.CharBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/**
 * A long-lived child that reads requests on standard input and answers on standard output, in lines
 * of UTF-8. It suits a program that is slow to start; keep it in a {@link
 * dev.tend.api.kind.Provider.Session}.
 *
 * <p>The program must exit when its input ends, and so ends even if Tend is killed. It has a
 * session of its own, so Ctrl-C does not reach it. Call {@link #send} and {@link #receive} from one
 * thread at a time. Interrupting either kills the child and its descendants, since the next answer
 * would belong to the abandoned request. The engine's timeouts work in that way.
 */
public final class WorkerProcess implements AutoCloseable {
  private static final int ERROR_CHARACTERS_KEPT = 2000;
  private static final Duration TIME_TO_EXIT = Duration.ofSeconds(2);

  private final Process process;
  private final Thread errorReader;
  private final StringBuilder errors = new StringBuilder();

  /** What has been read from standard output, and not yet received. */
  private final CharBuffer output = CharBuffer.allocate(8192).flip();

  private WorkerProcess(Process process) {
    this.process = process;
    errorReader = Thread.ofPlatform().daemon().name("tend-worker-err").start(this::readErrors);
  }

  /**
   * Starts the command. A missing program ends at once, and {@link #errorOutput} says so.
   *
   * @param command its variables and folder count; it may have no user, group, timeout or input
   */
  public static WorkerProcess start(Command command) throws IOException {
    return new WorkerProcess(OwnSession.builderFor(command).start());
  }

  /** Writes a line, which must hold no line break. If the child has ended, the line is dropped. */
  public void send(String line) throws InterruptedException {
    if (line.indexOf('\n') >= 0) {
      throw new IllegalArgumentException("a request must be one line");
    }
    var _ =
        interruptibly(() -> {
          process.getOutputStream().write((line + "\n").getBytes(UTF_8));
          process.getOutputStream().flush();
          return true;
        });
  }

  /**
   * Waits for the next line. Output that nobody receives makes the child wait.
   *
   * @return the line without its line break; empty once the output has ended
   * @throws Failure if the line has more characters than the limit; the child is then killed
   */
  public Optional<String> receive(int longest) throws Failure, InterruptedException {
    Optional<String> line = interruptibly(() -> readLine(longest));
    if (line.isEmpty()) {
      // Its last error message may still be in the pipe.
      var _ = errorReader.join(Duration.ofSeconds(1));
    } else if (line.get().length() > longest) {
      kill();
      throw new Failure("the program printed a line of more than " + longest + " characters");
    }
    return line;
  }

  /** The end of what it has printed on standard error, for the message of a failure. */
  public String errorOutput() {
    synchronized (errors) {
      return errors.toString();
    }
  }

  public boolean isAlive() {
    return process.isAlive();
  }

  /** Kills the child and its descendants, and waits for the child's end. */
  public void kill() {
    List<ProcessHandle> descendants = process.descendants().toList();
    // Process.destroyForcibly would also close the input, and so wait for a blocked writer.
    process.toHandle().destroyForcibly();
    descendants.forEach(ProcessHandle::destroyForcibly);
    process.onExit().join();
  }

  /** Ends the child's input, and kills it unless it exits within two seconds. */
  @Override
  public void close() {
    try {
      // Closing waits for a writer, which may be blocked on a child that does not read.
      Thread.ofPlatform().daemon().name("tend-worker-io").start(this::closeInput);
      if (process.waitFor(TIME_TO_EXIT)) {
        return;
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    kill();
  }

  private void closeInput() {
    try {
      process.getOutputStream().close();
    } catch (IOException _) {
      // The child has ended already.
    }
  }

  /** I/O on a pipe ignores interrupts, so another thread does it. Empty if the pipe has ended. */
  private <T> Optional<T> interruptibly(Callable<T> io) throws InterruptedException {
    FutureTask<T> task = new FutureTask<>(io);
    Thread.ofPlatform().daemon().name("tend-worker-io").start(task);
    try {
      return Optional.of(task.get());
    } catch (InterruptedException e) {
      kill();
      throw e;
    } catch (ExecutionException e) {
      if (e.getCause() instanceof IOException) {
        return Optional.empty();
      }
      throw new IllegalStateException(e.getCause());
    }
  }

  /** Stops one character past the limit. */
  private String readLine(int longest) throws IOException {
    StringBuilder line = new StringBuilder();
    while (line.length() <= longest) {
      if (!output.hasRemaining()) {
        int count = process.inputReader(UTF_8).read(output.clear());
        output.flip();
        if (count < 0 && line.isEmpty()) {
          throw new EOFException();
        } else if (count < 0) {
          break;
        }
      }
      char next = output.get();
      if (next == '\n') {
        break;
      }
      line.append(next);
    }
    return line.toString();
  }

  private void readErrors() {
    try (Reader reader = process.errorReader(UTF_8)) {
      char[] chunk = new char[ERROR_CHARACTERS_KEPT];
      for (int count = reader.read(chunk); count >= 0; count = reader.read(chunk)) {
        synchronized (errors) {
          errors.append(chunk, 0, count);
          errors.delete(0, Math.max(0, errors.length() - ERROR_CHARACTERS_KEPT));
        }
      }
    } catch (IOException _) {
      // The child has ended.
    }
  }
}
