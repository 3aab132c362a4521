package dev.tend.itests.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A throw-away Debian with real systemd, no Java and no network. It sees the checkout, read-only,
 * and its sites under the same paths as this machine does. Hold it in a static {@code @AutoClose}
 * field of a class marked {@link OnTestHost}.
 */
public final class TestHost implements AutoCloseable {
  private static final Path SCRIPTS = ProjectPaths.ROOT.resolve("itests/host");

  private final Path home;
  private final Path sites;
  private final Process bootScript;
  private final NsenterRunner runner;

  private TestHost(String layer, List<String> options) throws IOException {
    String image = ShellCommands.run(SCRIPTS, "./image " + layer);
    home = Files.createTempDirectory("tend-host-").toRealPath();
    sites = Files.createDirectory(home.resolve("sites"));
    Path state = Files.createDirectory(home.resolve("state"));
    List<String> command =
        new ArrayList<>(
            List.of(
                SCRIPTS.resolve("boot").toString(),
                state.toString(),
                image,
                "--bind=" + sites,
                "--bind-ro=" + ProjectPaths.ROOT,
                "--bind-ro=" + image.substring(image.lastIndexOf(':') + 1) + ":/srv/image"));
    command.addAll(options);
    bootScript = new ProcessBuilder(command).redirectErrorStream(true).start();
    BufferedReader output = bootScript.inputReader(UTF_8);
    String init = String.valueOf(output.readLine());
    if (!init.matches("\\d+")) {
      throw new IOException(
          "the test host did not boot: " + init + "\n" + output.lines().collect(joining("\n")));
    }
    runner = new NsenterRunner(init);
  }

  /**
   * Boots a layer of {@code itests/host/layers}, with further options for systemd-nspawn. The base
   * layer lies at {@code /srv/image} in it, for containers.
   */
  public static TestHost boot(String layer, String... options) {
    try {
      return new TestHost(layer, List.of(options));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The same, but it also sees this JDK and class path, as {@link #passes} needs. */
  public static TestHost bootWithJava(String layer, String... options) {
    Stream<String> binds =
        Stream.concat(Stream.of(TestHostContracts.JDK), TestHostContracts.classPath().stream())
            .filter(path -> Files.exists(path) && !path.startsWith(ProjectPaths.ROOT))
            .map(path -> "--bind-ro=" + path);
    return boot(layer, Stream.concat(binds, Stream.of(options)).toArray(String[]::new));
  }

  /** A new site whose commands and Tends run inside. */
  public TestSite site() {
    return new TestSite(runner, sites);
  }

  /** The id of its init, as this machine sees it. */
  public String init() {
    return runner.init();
  }

  /** Runs a shell command inside. It must succeed. */
  public String shell(String command) throws IOException {
    return ShellCommands.run(runner, Path.of("/"), command);
  }

  /** Runs test classes inside, one test at a time. All must pass. */
  public void passes(Class<?>... tests) throws IOException {
    var _ = shell(TestHostContracts.commandFor(tests));
  }

  @Override
  public void close() throws IOException {
    bootScript.getOutputStream().close();
    bootScript.onExit().join();
    var _ = ShellCommands.run(home.getParent(), "rm -rf '" + home + "'");
  }

  private record NsenterRunner(String init) implements CommandRunner {
    @Override
    public ProcessBuilder prepare(List<String> command, Path folder) {
      List<String> words =
          new ArrayList<>(List.of("nsenter", "--target", init, "--all", "env", "-C", folder + ""));
      words.addAll(command);
      ProcessBuilder process = new ProcessBuilder(words);
      process.environment().clear();
      process
          .environment()
          .putAll(Map.of("PATH", "/usr/sbin:/usr/bin", "HOME", "/root", "LANG", "C.UTF-8"));
      return process;
    }

    /** nsenter forks to enter the namespace of process ids, and passes no signal on. */
    @Override
    public ProcessHandle commandOf(Process started) {
      return started.children().findFirst().orElse(started.toHandle());
    }
  }
}
