package dev.tend.resource.pkg;

import dev.tend.api.Failure;
import dev.tend.api.Log;
import dev.tend.api.machine.Command;
import dev.tend.api.machine.Exit;
import dev.tend.api.machine.Machine;
import dev.tend.parts.Tool;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Runs apt-get and dpkg so that they ask nothing, and do no more than they are told. */
final class AptGet {
  static final String CURE = "install the package apt, or set tool: dnf";
  static final Tool TOOL = new Tool("apt-get", CURE);
  static final List<Path> LOCKS =
      List.of(
          Path.of("/var/lib/dpkg/lock-frontend"),
          Path.of("/var/lib/dpkg/lock"),
          Path.of("/var/lib/apt/lists/lock"),
          Path.of("/var/cache/apt/archives/lock"));

  /** Without it, an unknown name with a dot or a plus is tried as a regular expression. */
  static final String EXACT_NAMES = "-oAPT::Cmd::Pattern-Only=true";

  private static final Tool DPKG = new Tool("dpkg", CURE);
  private static final int MOST_LOST_RACES = 20;
  private static final Map<String, String> UNATTENDED =
      Map.of(
          "DEBIAN_FRONTEND", "noninteractive",
          "APT_LISTCHANGES_FRONTEND", "none",
          "APT_LISTBUGS_FRONTEND", "none",
          "UCF_FORCE_CONFFOLD", "1",
          "NEEDRESTART_MODE", "l");
  private static final List<String> OPTIONS =
      List.of(
          "-q",
          "-y",
          EXACT_NAMES,
          "-oAPT::Get::AutomaticRemove=false",
          "-oAPT::Get::Purge=false",
          "-oDpkg::Use-Pty=false",
          "-oDpkg::Options::=--force-confdef",
          "-oDpkg::Options::=--force-confold");

  private final Machine machine;

  AptGet(Machine machine) {
    this.machine = machine;
  }

  List<String> simulate(List<String> arguments) throws Failure, InterruptedException {
    return Answers.lines(TOOL, machine.processes().run(command(List.of("-s"), arguments)));
  }

  void update(Log log) throws IOException, InterruptedException {
    // Otherwise a source that cannot be reached is only a warning, with status 0.
    fetch(command(List.of("-oAPT::Update::Error-Mode=any"), List.of("update")), log);
  }

  void download(List<String> arguments, Log log) throws IOException, InterruptedException {
    fetch(command(List.of("--download-only"), arguments), log);
  }

  /** For work that leaves dpkg alone, and so may be cut short. */
  private void fetch(Command command, Log log) throws IOException, InterruptedException {
    Answers.require(TOOL, whenUnlocked(() -> machine.processes().run(command), log));
  }

  void change(List<String> arguments, Log log) throws IOException, InterruptedException {
    Command command = command(List.of(), arguments);
    Answers.require(TOOL, whenUnlocked(() -> Detached.run(command, log), log));
  }

  /** A package whose script fails stays as it is, and need not stop the others. */
  void configurePending(Log log) throws IOException, InterruptedException {
    Command command =
        DPKG.command(
            List.of("--force-confdef", "--force-confold", "--configure", "-a"), UNATTENDED);
    log.info("finishing what dpkg has left undone");
    Exit exit = whenUnlocked(() -> Detached.run(command, log), log);
    if (!exit.succeeded()) {
      log.warn("dpkg could not configure every package; see: dpkg --audit");
    }
  }

  private static Command command(List<String> mode, List<String> arguments) throws Failure {
    return TOOL.command(
        Stream.of(OPTIONS, mode, arguments).flatMap(List::stream).toList(), UNATTENDED);
  }

  /** apt's own option to wait covers only dpkg's locks. */
  private static Exit whenUnlocked(Work<Exit> run, Log log)
      throws IOException, InterruptedException {
    for (int lost = 0; ; lost++) {
      Locks.awaitFree(LOCKS, log);
      Exit exit = run.run();
      if (exit.succeeded() || lost == MOST_LOST_RACES || !wasLockedOut(exit)) {
        return exit;
      }
      // The holder may be in another namespace, where it cannot be seen.
      Thread.sleep(Duration.ofMillis(100L * lost));
    }
  }

  private static boolean wasLockedOut(Exit exit) {
    String output = exit.output().lossyText();
    return (output.contains("E: Could not get lock")
            || output.contains("locked by another process"))
        && !output.contains("Errors were encountered while processing");
  }
}
