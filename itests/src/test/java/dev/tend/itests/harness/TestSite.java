package dev.tend.itests.harness;

import static dev.tend.itests.harness.Polling.await;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.api.Failure;
import dev.tend.control.socket.ControlClient;
import dev.tend.control.socket.ControlFrameType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * A temporary folder, in which Tend runs on {@code graph.yaml} with {@code prefix/} as its prefix.
 * In text that is written or passed through it, {@code $DIR} stands for the folder. Closing it ends
 * every process that it started, so hold it in an {@code @AutoClose} field.
 */
public final class TestSite implements AutoCloseable {
  public static final String GRAPH = "graph.yaml";

  final CommandRunner runner;
  private final Path home;
  private final Path folder;
  private final List<TendProcess> started = new ArrayList<>();

  public TestSite() {
    this(CommandRunner.LOCAL, Path.of(System.getProperty("java.io.tmpdir")));
  }

  /** The parent must have the same path where the runner runs commands. */
  TestSite(CommandRunner runner, Path parent) {
    this.runner = runner;
    try {
      home = Files.createTempDirectory(parent, "tend-test-").toRealPath();
      folder = Files.createDirectory(home.resolve("site"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Path path(String name) {
    return folder.resolve(name);
  }

  public String expand(String text) {
    return text.replace("$DIR", folder.toString());
  }

  /** Replaces a file in one step, as a careful editor does, and makes its parents. */
  public Path write(String name, String text) throws IOException {
    Path draft = Files.writeString(home.resolve("draft"), expand(text));
    Files.createDirectories(path(name).getParent());
    return Files.move(draft, path(name), ATOMIC_MOVE);
  }

  /** Writes a graph with this text under {@code resources}. The text starts at line 3, column 3. */
  public void resources(String yaml) throws IOException {
    write(GRAPH, "graph: test\nresources:\n" + yaml.indent(2));
  }

  /** Writes a shell script that can be run. */
  public Path script(String name, String text) throws IOException {
    // Were it open for writing here, a process that another test forks could keep it busy.
    write(name + ".text", "#!/bin/sh\n" + text);
    shell("install -m 755 '" + name + ".text' '" + name + "'");
    return path(name);
  }

  /** Runs a shell command in the folder. It must succeed. */
  public String shell(String command) throws IOException {
    return ShellCommands.run(runner, folder, expand(command));
  }

  /** Waits until a shell command succeeds and prints this. */
  public void awaitShell(String command, String output) {
    await().untilAsserted(() -> assertThat(shell(command)).as(command).isEqualTo(output));
  }

  /** Replaces a file at an absolute path as a test host sees it, and makes its parents. */
  public void install(String path, String text) throws IOException {
    if (runner.equals(CommandRunner.LOCAL)) {
      throw new IllegalStateException("only a test host may be changed outside the site");
    }
    write(".staged", text);
    shell("install -D -m 644 .staged '%1$s.staged'; mv '%1$s.staged' '%1$s'".formatted(path));
  }

  /** The lines of a file; none if it is missing. */
  public List<String> lines(String name) throws IOException {
    return Files.exists(path(name)) ? Files.readAllLines(path(name)) : List.of();
  }

  /** All twelve bits, in octal. */
  public String mode(String name) throws IOException {
    return Integer.toOctalString((int) Files.getAttribute(path(name), "unix:mode") & 07777);
  }

  public void awaitContent(String name, String text) {
    await()
        .untilAsserted(
            () -> assertThat(path(name)).hasBinaryContent(text.getBytes(StandardCharsets.UTF_8)));
  }

  /** Waits until the file has at least that many lines. */
  public void awaitLines(String name, int count) {
    await().untilAsserted(() -> assertThat(lines(name)).hasSizeGreaterThanOrEqualTo(count));
  }

  /** Waits for a command to write a process id to the file. */
  public long awaitPid(String name) throws IOException {
    awaitLines(name, 1);
    return Long.parseLong(lines(name).getFirst());
  }

  /** Overwrites a file, and waits until it has its content back. */
  public void overwriteAndAwaitRepair(String name) throws IOException {
    String content = Files.readString(path(name));
    Files.writeString(path(name), "spoiled");
    awaitContent(name, content);
  }

  /** Prepares {@code tend WORDS --prefix ...}. */
  public TendCommand tend(String... words) {
    return new TendCommand(this, List.of(words));
  }

  /** Applies the graph, to the end. */
  public TendResult apply(String... flags) throws IOException {
    return tend("apply", GRAPH).with(flags).finish();
  }

  /** Starts to run the graph. */
  public TendProcess start(String... flags) throws IOException {
    return tend("run", GRAPH).with(flags).start();
  }

  /** Starts to run the graph, and waits until it has converged. */
  public TendProcess run(String... flags) throws IOException {
    return start(flags).awaitConverged();
  }

  /** Runs a command in the shell of the Tend that is running. */
  public TendResult command(String line) throws IOException {
    return tend("shell", "-c", line).finish();
  }

  /**
   * The same without a process, for commands that are polled. It must succeed. Gives its output.
   */
  public String askShell(String line) {
    try (ControlClient client = ControlClient.connect(path("prefix"))) {
      ControlClient.Reply reply = client.ask(ControlFrameType.RUN, expand(line));
      assertThat(reply.status()).as("%s: %s", line, reply.text()).isZero();
      return reply.text();
    } catch (Failure e) {
      throw new AssertionError(line + ": " + e.message(), e);
    }
  }

  TendProcess launch(ProcessBuilder process, List<TestHost> remoteHosts) throws IOException {
    TendProcess tend =
        new TendProcess(runner, process, home.resolve("output-" + started.size()), remoteHosts);
    started.add(tend);
    return tend;
  }

  @Override
  public void close() throws IOException {
    started.forEach(TendProcess::destroy);
    try (Stream<Path> tree = Files.walk(home)) {
      for (Path entry : tree.sorted(Comparator.reverseOrder()).toList()) {
        Files.deleteIfExists(entry);
      }
    }
  }
}
