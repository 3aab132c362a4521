package dev.tend.itests.harness;

import static dev.tend.itests.harness.Polling.await;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A Tend that has been started. */
public final class TendProcess {
  private final CommandRunner runner;
  private final Process process;
  private final Path out;
  private final Path err;
  private final List<TestHost> remoteHosts;
  private final List<ProcessHandle> children = new ArrayList<>();

  TendProcess(
      CommandRunner runner, ProcessBuilder builder, Path outputs, List<TestHost> remoteHosts)
      throws IOException {
    this.remoteHosts = remoteHosts;
    this.runner = runner;
    out = Path.of(outputs + ".out");
    err = Path.of(outputs + ".err");
    process = builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
  }

  public long pid() {
    return runner.commandOf(process).pid();
  }

  public boolean isAlive() {
    return process.isAlive();
  }

  /** Standard output so far. */
  public String out() throws IOException {
    return new String(Files.readAllBytes(out), UTF_8);
  }

  /** Standard error so far. */
  public String log() throws IOException {
    return new String(Files.readAllBytes(err), UTF_8);
  }

  public TendProcess awaitConverged() {
    return awaitLog("converged: ");
  }

  public TendProcess awaitLog(String text) {
    return awaitLog(text, 1);
  }

  /** Waits until that many lines of the log hold the text. */
  public TendProcess awaitLog(String text, int times) {
    await()
        .atMost(timeout())
        .untilAsserted(() -> {
          boolean ended = !isAlive();
          String log = log();
          long found = log.lines().filter(line -> line.contains(text)).count();
          if (ended && found < times) {
            throw new IllegalStateException("Tend ended without \"" + text + "\":\n" + log);
          }
          assertThat(found)
              .as("lines with \"%s\" in:%n%s", text, log)
              .isGreaterThanOrEqualTo(times);
        });
    return this;
  }

  public TendProcess awaitOut(String text) {
    await().untilAsserted(() -> assertThat(out()).contains(text));
    return this;
  }

  /** Writes to standard input, which on a terminal is the keyboard. */
  public void type(String keys) throws IOException {
    process.getOutputStream().write(keys.getBytes(UTF_8));
    process.getOutputStream().flush();
  }

  /** Sends a signal, named as for {@code kill}, unless it has just ended. */
  public TendProcess signal(String name) throws IOException {
    children.addAll(runner.commandOf(process).descendants().toList());
    ShellCommands.run(
        out.getParent(), "kill -s %s %d || test ! -d /proc/%<d".formatted(name, pid()));
    return this;
  }

  /** Interrupts it once, and waits for its end. */
  public TendResult stop() throws IOException {
    return signal("INT").awaitExit();
  }

  public TendResult awaitExit() throws IOException {
    if (!endsWithin(timeout().toSeconds())) {
      throw new AssertionError(describeHang());
    }
    return new TendResult(process.exitValue(), out(), log());
  }

  /**
   * An initiator may first have to copy over 200 MiB to each host. With three JVMs and an etcd that
   * takes some 25 s of processor time, where most commands take one.
   */
  private Duration timeout() {
    return Polling.TIMEOUT.multipliedBy(1 + remoteHosts.size());
  }

  private String describeHang() throws IOException {
    Duration silence = Duration.between(Files.getLastModifiedTime(err).toInstant(), Instant.now());
    String log = log();
    List<ProcessHandle> roots = new ArrayList<>(List.of(process.toHandle()));
    remoteHosts.forEach(
        host -> ProcessHandle.of(Long.parseLong(host.init())).ifPresent(roots::add));
    return "Tend has not ended. It last logged %d s ago:%n%s%n%s"
        .formatted(silence.toSeconds(), log, ProcessDump.of(roots));
  }

  /** Ends it and its commands. SIGTERM comes first, so that it removes its temporary files. */
  void destroy() {
    children.addAll(runner.commandOf(process).descendants().toList());
    runner.commandOf(process).destroy();
    children.forEach(ProcessHandle::destroyForcibly);
    if (!endsWithin(5)) {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.destroyForcibly().onExit().join();
    }
  }

  private boolean endsWithin(long seconds) {
    try {
      return process.waitFor(seconds, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }
}
