package dev.tend.kit.process;

import dev.tend.api.Failure;
import dev.tend.api.machine.Command;
import dev.tend.api.machine.SecretVariables;
import dev.tend.kit.SystemTool;
import java.util.ArrayList;
import java.util.List;

/** Prepares a command to run in a session of its own, which a terminal's Ctrl-C does not reach. */
final class OwnSession {
  private static final SystemTool SETSID =
      new SystemTool("setsid", "install the package util-linux");

  private OwnSession() {}

  /** A child of the JVM never leads a process group, so setsid keeps the process id. */
  static ProcessBuilder builderFor(Command command) throws Failure {
    if (command.user().isPresent()
        || command.group().isPresent()
        || command.timeout().isPresent()
        || command.input().size() > 0) {
      throw new IllegalArgumentException("the command may have no user, group, timeout or input");
    }
    List<String> words = new ArrayList<>(SETSID.command(List.of("--wait", "--")).arguments());
    words.addAll(command.arguments());
    ProcessBuilder builder = SecretVariables.removeFrom(new ProcessBuilder(words));
    command.removedEnvironment().forEach(builder.environment()::remove);
    builder.environment().putAll(command.environment());
    command.folder().ifPresent(folder -> builder.directory(folder.toFile()));
    return builder;
  }
}
