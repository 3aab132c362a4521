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
  private static final Path SCRIPTS = Checkout.ROOT.resolve("itests/host");

  private final Path home;
  private final Path sites;
  private final Process keeper;
  private final Inside inside;

  private TestHost(String layer, List<String> options) throws IOException {
    String image = Shell.run(SCRIPTS, "./image " + layer);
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
                "--bind-ro=" + Checkout.ROOT,
                "--bind-ro=" + image.substring(image.lastIndexOf(':') + 1) + ":/srv/image"));
    command.addAll(options);
    keeper = new ProcessBuilder(command).redirectErrorStream(true).start();
    BufferedReader output = keeper.inputReader(UTF_8);
    String init = String.valueOf(output.readLine());
    if (!init.matches("\\d+")) {
      throw new IOException(
          "the test host did not boot: " + init + "\n" + output.lines().collect(joining("\n")));
    }
    inside = new Inside(init);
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
        Stream.concat(Stream.of(Contracts.JDK), Contracts.classPath().stream())
            .filter(path -> Files.exists(path) && !path.startsWith(Checkout.ROOT))
            .map(path -> "--bind-ro=" + path);
    return boot(layer, Stream.concat(binds, Stream.of(options)).toArray(String[]::new));
  }

  /** A new site whose commands and Tends run inside. */
  public Site site() {
    return new Site(inside, sites);
  }

  /** The id of its init, as this machine sees it. */
  public String init() {
    return inside.init();
  }

  /** Runs a shell command inside. It must succeed. */
  public String shell(String command) throws IOException {
    return Shell.run(inside, Path.of("/"), command);
  }

  /** Runs test classes inside, one test at a time. All must pass. */
  public void passes(Class<?>... tests) throws IOException {
    var _ = shell(Contracts.commandFor(tests));
  }

  @Override
  public void close() throws IOException {
    keeper.getOutputStream().close();
    keeper.onExit().join();
    var _ = Shell.run(home.getParent(), "rm -rf '" + home + "'");
  }

  private record Inside(String init) implements Ground {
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
