package dev.tend.linux.process;

import dev.tend.api.Failure;
import dev.tend.api.machine.Accounts;
import dev.tend.api.machine.Command;
import dev.tend.api.machine.Exit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A command with the program, arguments and environment that execve takes.
 *
 * @param mark the text in the environment by which the command's descendants can be known
 * @param switchesUser whether the program is {@link UserSwitch}'s helper, not the command's own
 */
record ResolvedCommand(
    Command command,
    Path program,
    List<String> arguments,
    List<String> environment,
    String mark,
    boolean switchesUser) {

  static ResolvedCommand of(Command command, Accounts accounts) throws Failure {
    try {
      RunAs runAs = RunAs.of(command, accounts);
      String mark = CommandEnvironment.newMark();
      Map<String, String> variables = CommandEnvironment.of(command, runAs.user(), mark);
      List<String> environment =
          variables.entrySet().stream().map(e -> e.getKey() + "=" + e.getValue()).toList();
      requireNoNul(command.arguments(), "an argument");
      requireNoNul(environment, "a variable");
      requireFolder(command.folder());
      Path program =
          ProgramSearch.find(
              command.arguments().getFirst(),
              variables.getOrDefault("PATH", ProgramSearch.SYSTEM_PATH),
              command.folder().orElse(Path.of("")).toAbsolutePath());
      ResolvedCommand direct =
          new ResolvedCommand(command, program, command.arguments(), environment, mark, false);
      return runAs.needSwitch() ? UserSwitch.wrap(direct, runAs) : direct;
    } catch (IOException e) {
      throw cannotStart(command, String.valueOf(e.getMessage()));
    }
  }

  static Failure cannotStart(Command command, String reason) {
    String program = command.arguments().getFirst().replace("\0", "\\0");
    return new Failure("cannot start " + program + ": " + reason).untouched();
  }

  /** Throws if the exit is that of the helper, which never got as far as the command. */
  void requireStarted(Exit exit) throws Failure {
    Optional<String> error = switchesUser ? UserSwitch.startError(exit) : Optional.empty();
    if (error.isPresent()) {
      throw cannotStart(command, error.get());
    }
  }

  private static void requireNoNul(List<String> texts, String what) throws Failure {
    if (texts.stream().anyMatch(text -> text.indexOf('\0') >= 0)) {
      throw new Failure(what + " holds a NUL character, which no program can be given");
    }
  }

  private static void requireFolder(Optional<Path> folder) throws Failure {
    if (folder.isEmpty()) {
      return;
    }
    Path path = folder.get();
    if (!Files.isDirectory(path)) {
      String problem = Files.exists(path) ? " is not a folder" : " does not exist";
      throw new Failure("its working folder " + path + problem);
    }
    if (!Files.isExecutable(path)) {
      throw new Failure("Tend may not enter its working folder " + path);
    }
  }
}
