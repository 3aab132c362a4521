package dev.tend.linux.process;

import dev.tend.api.Failure;
import dev.tend.api.machine.Accounts.User;
import dev.tend.api.machine.Command;
import dev.tend.api.machine.SecretVariables;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;

/** The variables that a command starts with. */
final class CommandEnvironment {
  /** Holds one mark for each Tend command that a process descends from. */
  static final String MARKS = "TEND_COMMAND";

  /** The user's own LC_ALL, which the start script replaces for the JVM's sake. */
  private static final String USERS_LOCALE = "tend.lc_all";

  private CommandEnvironment() {}

  static String newMark() {
    return HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
  }

  static Map<String, String> of(Command command, Optional<User> user, String mark) throws Failure {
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
}
