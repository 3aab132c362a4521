package dev.tend.resource.exec;

import dev.tend.api.Failure;
import dev.tend.api.kind.TextOrList;
import dev.tend.api.machine.Command;
import dev.tend.api.machine.Exit;
import dev.tend.api.machine.Processes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringTokenizer;
import java.util.stream.Stream;

/** One of an exec's commands, with the shell that goes with it. */
record CommandField(ExecSpec spec, String name, TextOrList value, Optional<String> shell) {
  private static final int SHOWN_CHARACTERS = 100;

  static CommandField cmd(ExecSpec spec) {
    return new CommandField(spec, "cmd", spec.cmd(), spec.shell());
  }

  static Optional<CommandField> watchcmd(ExecSpec spec) {
    return spec.watchcmd().map(v -> new CommandField(spec, "watchcmd", v, spec.watchshell()));
  }

  static Optional<CommandField> ifcmd(ExecSpec spec) {
    return spec.ifcmd().map(v -> new CommandField(spec, "ifcmd", v, spec.ifshell()));
  }

  static Optional<CommandField> unless(ExecSpec spec) {
    Optional<String> shell = spec.ifshell().or(spec::shell);
    return spec.unless().map(v -> new CommandField(spec, "unless", v, shell));
  }

  static Optional<CommandField> undocmd(ExecSpec spec) {
    return spec.undocmd().map(v -> new CommandField(spec, "undocmd", v, spec.shell()));
  }

  static List<CommandField> all(ExecSpec spec) {
    return Stream.of(
            Optional.of(cmd(spec)), watchcmd(spec), ifcmd(spec), unless(spec), undocmd(spec))
        .flatMap(Optional::stream)
        .toList();
  }

  /** The command as if there were no shell. */
  List<String> words() {
    if (value instanceof TextOrList.Text(String text)) {
      List<String> words = new ArrayList<>();
      for (StringTokenizer tokens = new StringTokenizer(text); tokens.hasMoreTokens(); ) {
        words.add(tokens.nextToken());
      }
      return words;
    }
    return ((TextOrList.Items) value).items();
  }

  List<String> arguments() {
    return shell.isPresent() && value instanceof TextOrList.Text(String text)
        ? List.of(shell.get(), "-c", text)
        : words();
  }

  /** One short line for a diff. */
  String summary() {
    String line = String.join(" ", words()).replace('\n', ' ');
    return line.length() <= SHOWN_CHARACTERS ? line : line.substring(0, SHOWN_CHARACTERS) + "...";
  }

  /** With no timeout. */
  Command command() {
    Command command = Command.of(arguments()).withEnvironment(spec.env());
    command = spec.cwd().map(command::withFolder).orElse(command);
    command = spec.user().map(command::withUser).orElse(command);
    return spec.group().map(command::withGroup).orElse(command);
  }

  /** Runs with the timeout. Throws only if the command cannot start. */
  Exit run(Processes processes) throws Failure, InterruptedException {
    Command command = command();
    return processes.run(
        spec.timeout() > 0 ? command.withTimeout(Duration.ofSeconds(spec.timeout())) : command);
  }

  void requireInTime(Exit exit) throws Failure {
    if (exit.timedOut()) {
      throw failure("timed out after " + spec.timeout() + " s", exit);
    }
  }

  /** Names the program alone, because its arguments may hold a password. */
  Failure failure(String what, Exit exit) {
    return new Failure(name + " (" + arguments().getFirst() + ") " + what, exit.tail());
  }
}
