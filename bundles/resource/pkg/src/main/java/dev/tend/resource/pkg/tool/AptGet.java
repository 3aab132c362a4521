package dev.tend.resource.pkg.tool;

import dev.tend.api.Failure;
import dev.tend.api.Log;
import dev.tend.api.machine.Command;
import dev.tend.api.machine.Machine;
import dev.tend.kit.SystemTool;
import dev.tend.resource.pkg.tool.PackageTool.Options;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Runs apt-get, apt-mark and dpkg so that they ask nothing, and do no more than they are told. */
public record AptGet(Machine machine) {
  static final String CURE = "install the package apt, or set tool: dnf";
  public static final SystemTool TOOL = new SystemTool("apt-get", CURE);

  /** Without this, apt tries an unknown name with a dot or a plus as a regular expression. */
  static final String EXACT_NAMES = "-oAPT::Cmd::Pattern-Only=true";

  private static final SystemTool DPKG = new SystemTool("dpkg", CURE);
  private static final SystemTool MARK = new SystemTool("apt-mark", CURE);

  /** apt's own option to wait for locks covers only the first two. */
  private static final List<Path> LOCKS =
      List.of(
          Path.of("/var/lib/dpkg/lock-frontend"),
          Path.of("/var/lib/dpkg/lock"),
          Path.of("/var/lib/apt/lists/lock"),
          Path.of("/var/cache/apt/archives/lock"));

  private static final Map<String, String> NO_QUESTIONS =
      Map.of(
          "DEBIAN_FRONTEND", "noninteractive",
          "APT_LISTCHANGES_FRONTEND", "none",
          "APT_LISTBUGS_FRONTEND", "none");
  private static final List<String> OPTIONS =
      List.of(
          "-q", "-y", EXACT_NAMES, "-oDpkg::Use-Pty=false", "-oDpkg::Options::=--force-confold");

  /** These and the variables below are left out for {@code like_puppet}, as Puppet does. */
  private static final List<String> CAUTIOUS_OPTIONS =
      List.of(
          "-oAPT::Get::AutomaticRemove=false",
          "-oAPT::Get::Purge=false",
          "-oDpkg::Options::=--force-confdef");

  private static final Map<String, String> CAUTIOUS_VARIABLES =
      Map.of("UCF_FORCE_CONFFOLD", "1", "NEEDRESTART_MODE", "l");

  ToolLocks locks() {
    return new ToolLocks(machine, LOCKS, AptGet::wasLockedOut);
  }

  List<String> simulate(Options options, List<String> arguments)
      throws Failure, InterruptedException {
    Command command = command(options, List.of("-s"), arguments);
    return ToolOutput.lines(TOOL, machine.processes().run(command));
  }

  void update(Log log) throws IOException, InterruptedException {
    // Otherwise a source that cannot be reached is only a warning, with status 0.
    List<String> strictly = List.of("-oAPT::Update::Error-Mode=any");
    locks().run(TOOL, command(Options.PLAIN, strictly, List.of("update")), log);
  }

  void download(Options options, List<String> arguments, Log log)
      throws IOException, InterruptedException {
    locks().run(TOOL, command(options, List.of("--download-only"), arguments), log);
  }

  void mark(String mark, Set<String> names, Log log) throws IOException, InterruptedException {
    List<String> arguments = new ArrayList<>(List.of(EXACT_NAMES, mark, "--"));
    arguments.addAll(names);
    locks().run(MARK, MARK.command(arguments), log);
  }

  void runDetached(Options options, List<String> arguments, Log log)
      throws IOException, InterruptedException {
    Command command = command(options, List.of(), arguments);
    ToolOutput.requireSuccess(TOOL, locks().runDetached(command, log));
  }

  /** A package whose script fails only causes a warning, so that the others can go on. */
  void configurePending(Log log) throws IOException, InterruptedException {
    List<String> arguments = List.of("--force-confdef", "--force-confold", "--configure", "-a");
    Command command = DPKG.command(arguments, variables(Options.PLAIN));
    log.info("finishing what dpkg has left undone");
    if (!locks().runDetached(command, log).succeeded()) {
      log.warn("dpkg could not configure every package; see: dpkg --audit");
    }
  }

  private static Command command(Options options, List<String> mode, List<String> arguments)
      throws Failure {
    List<String> words = new ArrayList<>(OPTIONS);
    if (!options.likePuppet()) {
      words.addAll(CAUTIOUS_OPTIONS);
    }
    words.addAll(mode);
    words.addAll(arguments);
    return TOOL.command(words, variables(options));
  }

  private static Map<String, String> variables(Options options) {
    Map<String, String> variables = new HashMap<>(NO_QUESTIONS);
    if (!options.likePuppet()) {
      variables.putAll(CAUTIOUS_VARIABLES);
    }
    return variables;
  }

  private static boolean wasLockedOut(String output) {
    return (output.contains("E: Could not get lock")
            || output.contains("locked by another process"))
        && !output.contains("Errors were encountered while processing");
  }
}
