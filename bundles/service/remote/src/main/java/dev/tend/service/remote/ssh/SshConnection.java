package dev.tend.service.remote.ssh;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.time.Duration;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One process of OpenSSH's client, with a shell at the far end. */
public final class SshConnection implements AutoCloseable {
  private static final Pattern ALLOCATED =
      Pattern.compile("Allocated port (\\d{1,5}) for remote forward to (.*)");
  private static final Duration EXIT_TIMEOUT = Duration.ofSeconds(5);
  private static final int MOST_ERROR_LINES = 30;
  private static final int LONGEST_LINE = 2000;
  private static final int NO_PORT = 0;

  private final SshOptions options;
  private final Process process;
  private final Consumer<String> stderrListener;
  private final Deque<String> errorLines = new ConcurrentLinkedDeque<>();
  private final BlockingQueue<Integer> port = new ArrayBlockingQueue<>(1);
  private final Thread stderrReader;
  private final int localPort;

  /**
   * Starts ssh, and does not wait for the login.
   *
   * @param tunnel where a free port of the host is to lead
   * @param stderrListener gets each line of standard error
   */
  public SshConnection(SshOptions options, Optional<URI> tunnel, Consumer<String> stderrListener)
      throws IOException {
    this.options = options;
    this.stderrListener = stderrListener;
    localPort = tunnel.map(URI::getPort).orElse(NO_PORT);
    process = options.session(tunnel).start();
    stderrReader = Thread.ofPlatform().daemon().name("tend-ssh").start(this::readStderr);
  }

  /** Gives null at the end. A line that is too long comes in pieces. */
  static @Nullable String readLine(InputStream stream) throws IOException {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    int next = stream.read();
    for (; next >= 0 && next != '\n' && line.size() < LONGEST_LINE; next = stream.read()) {
      line.write(next);
    }
    return next < 0 && line.size() == 0 ? null : line.toString(UTF_8).strip();
  }

  private void readStderr() {
    try (InputStream errors = process.getErrorStream()) {
      for (String line = readLine(errors); line != null; line = readLine(errors)) {
        onStderrLine(line);
      }
    } catch (IOException _) {
      // The process has been ended.
    } finally {
      port.offer(NO_PORT);
    }
  }

  private void onStderrLine(String line) {
    stderrListener.accept(line);
    Matcher allocated = ALLOCATED.matcher(line);
    if (allocated.matches() && allocated.group(2).endsWith(":" + localPort)) {
      port.offer(Integer.parseInt(allocated.group(1)));
    } else if (line.endsWith("remote port forwarding failed for listen port 0")) {
      port.offer(NO_PORT);
    } else if (!line.isEmpty() && !line.startsWith("connect_to ")) {
      errorLines.add(line);
      if (errorLines.size() > MOST_ERROR_LINES) {
        errorLines.remove();
      }
    }
  }

  /** What ssh printed before the login succeeded cannot explain a later failure. */
  void clearErrorLines() {
    errorLines.clear();
  }

  public InputStream in() {
    return process.getInputStream();
  }

  public OutputStream out() {
    return process.getOutputStream();
  }

  /** Waits for the port that the host's sshd has opened for the tunnel. Call it once. */
  public int tunnelPort() throws SshException, InterruptedException {
    Integer found = port.poll(30, TimeUnit.SECONDS);
    if (found == null || found == NO_PORT) {
      throw !process.isAlive()
          ? explainEnd()
          : SshException.permanent(
              "its sshd opens no tunnel for the World; allow AllowTcpForwarding there, or give --world local");
    }
    return found;
  }

  /** Call it once a stream has ended. It works out the cause from ssh's exit status and errors. */
  public SshException explainEnd() throws InterruptedException {
    int status = process.waitFor(EXIT_TIMEOUT) ? process.exitValue() : Integer.MAX_VALUE;
    var _ = stderrReader.join(Duration.ofSeconds(1));
    return SshException.explain(List.copyOf(errorLines), status, options);
  }

  /** Gives the far end time to clean up. */
  public void awaitEnd() throws InterruptedException {
    var _ = process.waitFor(EXIT_TIMEOUT);
  }

  /** Ends ssh without waiting. The child sees that as the loss of its initiator. */
  @Override
  public void close() {
    // Process.destroy would wait for a thread that is writing.
    process.toHandle().destroy();
  }
}
