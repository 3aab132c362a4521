package dev.tend.itests.harness;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** How one Tend is to be started. */
public final class TendCommand {
  private final TestSite site;
  private final List<String> words;
  private final List<String> wrapper = new ArrayList<>();
  private final Map<String, String> variables = new HashMap<>();
  private String program = ProjectPaths.DISTRIBUTION.resolve("bin/tend").toString();
  private List<TestHost> remoteHosts = List.of();
  private Path folder;
  private boolean prefixFlag = true;
  private boolean terminal;

  TendCommand(TestSite site, List<String> words) {
    this.site = site;
    this.words = new ArrayList<>(words);
    folder = site.path("");
  }

  public TendCommand with(String... more) {
    words.addAll(List.of(more));
    return this;
  }

  public TendCommand env(String name, String value) {
    variables.put(name, site.expand(value));
    return this;
  }

  public TendCommand program(String path) {
    program = path;
    return this;
  }

  public TendCommand in(String name) {
    folder = site.path(name);
    return this;
  }

  /** Leaves {@code --prefix} out. {@code TEND_PREFIX} still keeps Tend inside the site. */
  public TendCommand withoutPrefixFlag() {
    prefixFlag = false;
    return this;
  }

  /** Runs shell commands first, in the process that becomes Tend. */
  public TendCommand after(String commands) {
    wrapper.addAll(List.of("sh", "-ec", commands + "\nexec \"$@\"", "sh"));
    return this;
  }

  /** The same, as root of private user and mount namespaces, which spares the machine's own. */
  public TendCommand confinedAfter(String commands) {
    wrapper.addAll(List.of("unshare", "--map-root-user", "--mount"));
    return after(commands);
  }

  /** Gives Tend a pseudo-terminal. All that the terminal shows arrives as standard output. */
  public TendCommand onTerminal() {
    terminal = true;
    return env("TERM", "xterm").env("SHELL", "/bin/sh");
  }

  /**
   * Names the hosts that it manages, which gives it more time. If it hangs, they are dumped too.
   */
  public TendCommand managing(TestHost... hosts) {
    remoteHosts = List.of(hosts);
    return this;
  }

  public TendProcess start() throws IOException {
    // A build that runs in the background would pass SIGINT on as ignored.
    List<String> command = new ArrayList<>(List.of("env", "--default-signal"));
    command.addAll(wrapper);
    command.add(program);
    command.addAll(words);
    if (prefixFlag && !words.contains("--prefix")) {
      command.addAll(List.of("--prefix", "$DIR/prefix"));
    }
    command.replaceAll(site::expand);
    ProcessBuilder process = site.runner.prepare(terminal ? underScript(command) : command, folder);
    Map<String, String> environment = process.environment();
    environment
        .keySet()
        .removeIf(name -> name.matches("(TEND|MGMT|LC)_.*|NO_COLOR|.*JAVA.*OPTIONS"));
    environment.put("TEND_PREFIX", site.path("prefix").toString());
    if (site.runner.equals(CommandRunner.LOCAL)) {
      environment.put(
          TemporaryUserCredentials.VARIABLE, TemporaryUserCredentials.FOLDER.toString());
    }
    // These only save time, of which hundreds of short runs on a busy machine spend much on
    // starting.
    environment.put(
        "TEND_JAVA_OPTS",
        "-XX:CompileThresholdScaling=15 -XX:+UnlockDiagnosticVMOptions -XX:ArchiveRelocationMode=0");
    environment.putAll(variables);
    return site.launch(process, remoteHosts);
  }

  public TendResult finish() throws IOException {
    return start().awaitExit();
  }

  private static List<String> underScript(List<String> command) {
    String line =
        command.stream()
            .map(word -> "'" + word.replace("'", "'\\''") + "'")
            .collect(Collectors.joining(" ", "exec ", ""));
    return List.of("script", "--quiet", "--return", "--command", line, "/dev/null");
  }
}
