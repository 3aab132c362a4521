package dev.tend.resource.pkg.tool;

import dev.tend.api.Failure;
import dev.tend.api.Log;
import dev.tend.api.machine.Command;
import dev.tend.api.machine.Exit;
import dev.tend.api.machine.Machine;
import dev.tend.kit.SystemTool;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Runs dnf 4 or dnf 5 so that it asks nothing, and waits for its locks. */
public final class DnfProgram {
  private static final String CURE = "install the package dnf, or set tool: apt";
  private static final SystemTool DNF = new SystemTool("dnf", CURE);

  /** Some distributions have dnf 5 under this name alone. */
  private static final SystemTool DNF5 = new SystemTool("dnf5", CURE);

  /** dnf 4 waits for its locks, but dnf 5 fails. Only its later versions have the last two. */
  private static final List<Path> LOCKS_OF_5 =
      List.of(
          Path.of("/run/dnf/rpmtransaction.lock"),
          Path.of("/var/lib/dnf/system-repo.lock"),
          Path.of("/usr/lib/sysimage/libdnf5/system-repo.lock"));

  private static final String WAIT_FOR_LOCKS = "--setopt=exit_on_lock=False";
  private static final String SKIP_LOCKS = "--skip-file-locks";

  private final Machine machine;
  private final RpmDatabase rpm;
  private final CachedReading<String> version = CachedReading.once(() -> outputOf("--version"));
  private final CachedReading<Boolean> canSkipLocks =
      CachedReading.once(() -> isVersion5() && outputOf("--help").contains(SKIP_LOCKS));

  DnfProgram(Machine machine, RpmDatabase rpm) {
    this.machine = machine;
    this.rpm = rpm;
  }

  public static SystemTool tool() {
    return !DNF.isInstalled() && DNF5.isInstalled() ? DNF5 : DNF;
  }

  boolean isVersion5() throws IOException, InterruptedException {
    return version.get().startsWith("dnf5");
  }

  private String outputOf(String flag) throws Failure, InterruptedException {
    return tool().run(machine, List.of(flag)).stdout().lossyText();
  }

  ToolLocks locks() throws IOException, InterruptedException {
    List<Path> files = Stream.concat(Stream.of(rpm.lock()), LOCKS_OF_5.stream()).toList();
    return new ToolLocks(machine, files, DnfProgram::wasLockedOut);
  }

  /** A query must not wait for a dnf 5 that sits at its prompt, holding the system's lock. */
  List<String> query(List<String> arguments) throws IOException, InterruptedException {
    List<String> options = canSkipLocks.get() ? List.of("-y", SKIP_LOCKS) : List.of("-y");
    return ToolOutput.lines(tool(), machine.processes().run(command(options, arguments)));
  }

  /** The lines that dnf prints before it asks whether to go on. */
  List<String> simulate(List<String> arguments) throws IOException, InterruptedException {
    List<String> options =
        canSkipLocks.get() ? List.of("--assumeno", SKIP_LOCKS) : List.of("--assumeno");
    Exit exit = machine.processes().run(command(options, arguments));
    if (!exit.output().lossyText().contains("Operation aborted")) {
      ToolOutput.requireSuccess(tool(), exit);
    }
    return exit.stdout().lossyText().lines().toList();
  }

  void run(List<String> arguments, Log log) throws IOException, InterruptedException {
    locks().run(tool(), command(List.of("-y"), arguments), log);
  }

  void runDetached(List<String> arguments, Log log) throws IOException, InterruptedException {
    ToolOutput.requireSuccess(tool(), locks().runDetached(command(List.of("-y"), arguments), log));
  }

  private static boolean wasLockedOut(String output) {
    return output.contains("Failed to obtain rpm transaction lock")
        || output.contains("can't create transaction lock");
  }

  private static Command command(List<String> options, List<String> arguments) throws Failure {
    return tool()
        .command(
            Stream.of(List.of(WAIT_FOR_LOCKS), options, arguments).flatMap(List::stream).toList());
  }
}
