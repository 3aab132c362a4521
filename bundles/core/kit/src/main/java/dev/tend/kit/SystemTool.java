package dev.tend.kit;

import dev.tend.api.Failure;
import dev.tend.api.machine.Command;
import dev.tend.api.machine.Exit;
import dev.tend.api.machine.Machine;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A program of the system that a kind runs. It is looked for on the PATH and in the system's
 * folders, and prints untranslated messages.
 *
 * {@snippet :
 * static final SystemTool MOUNT = new SystemTool("mount", "install the package mount");
 * Exit exit = MOUNT.run(context.machine(), List.of("--", point.toString()));
 * }
 *
 * @param installHint how to get it, as in "install the package passwd"
 */
public record SystemTool(String program, String installHint) {
  /** After a plain {@code su}, root's PATH lacks the sbin folders. */
  private static final String SYSTEM_PATH = "/usr/sbin:/sbin:/usr/bin:/bin";

  public boolean isInstalled() {
    return find().isPresent();
  }

  /**
   * The command, with untranslated output. Put {@code --} before the names that come from a graph.
   * To add variables, use {@link #command(List, Map)}.
   */
  public Command command(List<String> arguments) throws Failure {
    return command(arguments, Map.of());
  }

  /** The command, with these variables added to its environment. */
  public Command command(List<String> arguments, Map<String, String> variables) throws Failure {
    Path path =
        find()
            .orElseThrow(
                () -> new Failure(program + " is not installed; " + installHint).untouched());
    List<String> words = new ArrayList<>(List.of(path.toString()));
    words.addAll(arguments);
    Map<String, String> environment = new HashMap<>(variables);
    environment.putAll(Map.of("LC_ALL", "C.UTF-8", "LANGUAGE", "", "PATH", searchPath()));
    return Command.of(words).withEnvironment(environment);
  }

  /** Runs it, and fails with its output unless it exits with 0. */
  public Exit run(Machine machine, List<String> arguments) throws Failure, InterruptedException {
    return requireSuccess(machine.processes().run(command(arguments)));
  }

  /** Fails with the output unless the run succeeded. */
  public Exit requireSuccess(Exit exit) throws Failure {
    if (!exit.succeeded()) {
      throw new Failure(
          program + (exit.timedOut() ? " timed out" : " exited with " + exit.status()),
          exit.tail());
    }
    return exit;
  }

  private Optional<Path> find() {
    return Stream.of(searchPath().split(":"))
        .filter(folder -> folder.startsWith("/"))
        .map(folder -> Path.of(folder, program))
        .filter(path -> Files.isRegularFile(path) && Files.isExecutable(path))
        .findFirst();
  }

  private static String searchPath() {
    String inherited = System.getenv("PATH");
    return inherited == null || inherited.isEmpty() ? SYSTEM_PATH : inherited + ":" + SYSTEM_PATH;
  }
}
