package dev.tend.linux.process;

import dev.tend.api.Failure;
import dev.tend.api.machine.Accounts;
import dev.tend.api.machine.Accounts.User;
import dev.tend.api.machine.Command;
import dev.tend.api.machine.Exit;
import dev.tend.api.machine.SecretVariables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;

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

  /** The variable that holds one mark for each Tend command that a process descends from. */
  static final String MARKS = "TEND_COMMAND";

  /** The user's own LC_ALL, which the start script replaces for the JVM's sake. */
  private static final String USERS_LOCALE = "tend.lc_all";

  static ResolvedCommand of(Command command, Accounts accounts) throws Failure {
    try {
      UserSwitch runAs = UserSwitch.of(command, accounts);
      String mark = HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
      Map<String, String> variables = variablesOf(command, runAs.user(), mark);
      List<String> environment =
          variables.entrySet().stream().map(e -> e.getKey() + "=" + e.getValue()).toList();
      requireNoNul(command.arguments(), "an argument");
      requireNoNul(environment, "a variable");
      if (command.folder().isPresent()) {
        requireFolder(command.folder().get());
      }
      Path program =
          ProgramSearch.find(
              command.arguments().getFirst(),
              variables.getOrDefault("PATH", ProgramSearch.SYSTEM_PATH),
              command.folder().orElse(Path.of("")).toAbsolutePath());
      ResolvedCommand direct =
          new ResolvedCommand(command, program, command.arguments(), environment, mark, false);
      return runAs.isNeeded() ? runAs.wrap(direct) : direct;
    } catch (IOException e) {
      throw cannotStart(command, String.valueOf(e.getMessage()));
    }
  }

  private static Map<String, String> variablesOf(Command command, Optional<User> user, String mark)
      throws Failure {
    Map<String, String> variables = new TreeMap<>(System.getenv());
    SecretVariables.removeFrom(variables);
    // A command must not send systemd notifications in Tend's name.
    variables.remove("NOTIFY_SOCKET");
    String locale = System.getProperty(USERS_LOCALE);
    if (locale != null) {
      variables.compute("LC_ALL", (_, _) -> locale.isEmpty() ? null : locale);
    }
    command.folder().ifPresent(folder -> variables.put("PWD", folder.toAbsolutePath().toString()));
    if (user.isPresent()) {
      variables.put("HOME", user.get().home().toString());
      variables.put("USER", user.get().name());
      variables.put("LOGNAME", user.get().name());
    }
    for (String name : command.environment().keySet()) {
      if (name.isEmpty() || name.contains("=")) {
        throw new Failure("\"" + name + "\" cannot be the name of a variable");
      }
    }
    command.removedEnvironment().forEach(variables::remove);
    variables.putAll(command.environment());
    variables.merge(MARKS, mark, (outer, own) -> outer + ":" + own);
    return variables;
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

  private static void requireFolder(Path path) throws Failure {
    if (!Files.isDirectory(path)) {
      String problem = Files.exists(path) ? " is not a folder" : " does not exist";
      throw new Failure("its working folder " + path + problem);
    }
    if (!Files.isExecutable(path)) {
      throw new Failure("Tend may not enter its working folder " + path);
    }
  }
}
