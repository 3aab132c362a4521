package dev.tend.resource.exec;

import dev.tend.api.Failure;
import dev.tend.api.kind.Context;
import dev.tend.api.kind.TextOrList;
import dev.tend.api.machine.Command;
import dev.tend.api.machine.Exit;
import dev.tend.resource.exec.ExecSpec.GuardSpec;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.StringTokenizer;
import java.util.regex.Pattern;

/** One of an exec's commands, with the shell that goes with it. */
record CommandField(ExecSpec spec, String name, TextOrList value, Optional<String> shell) {
  private static final int SHOWN_CHARACTERS = 100;
  private static final Pattern SHELL_SYNTAX =
      Pattern.compile("\\|\\|?|&&?|[12&]?>.*|<|[\"'`].*|(.*[/=])?\\$[({A-Za-z_].*");

  static CommandField cmd(ExecSpec spec) {
    return new CommandField(spec, "cmd", spec.cmd(), spec.shell());
  }

  static Optional<CommandField> watchcmd(ExecSpec spec) {
    return spec.watchcmd().map(v -> new CommandField(spec, "watchcmd", v, spec.watchshell()));
  }

  static Optional<CommandField> undocmd(ExecSpec spec) {
    return spec.undocmd().map(v -> new CommandField(spec, "undocmd", v, spec.shell()));
  }

  /** The guards that are commands, in the order in which they run. */
  static List<CommandField> guards(ExecSpec spec) {
    List<CommandField> guards = new ArrayList<>();
    Optional<String> shell = spec.ifshell().or(spec::shell);
    spec.ifcmd().ifPresent(v -> guards.add(new CommandField(spec, "ifcmd", v, spec.ifshell())));
    spec.unless().ifPresent(v -> guards.add(new CommandField(spec, "unless", v, shell)));
    for (GuardSpec guard : spec.guards()) {
      guard.if_().ifPresent(v -> guards.add(new CommandField(spec, "guards.if", v, shell)));
      guard.unless().ifPresent(v -> guards.add(new CommandField(spec, "guards.unless", v, shell)));
    }
    return guards;
  }

  static List<CommandField> all(ExecSpec spec) {
    List<CommandField> all = new ArrayList<>(List.of(cmd(spec)));
    watchcmd(spec).ifPresent(all::add);
    all.addAll(guards(spec));
    undocmd(spec).ifPresent(all::add);
    return all;
  }

  /** The command as if there were no shell. */
  List<String> words() {
    if (value instanceof TextOrList.Text(String text)) {
      return Collections.list(new StringTokenizer(text)).stream().map(String.class::cast).toList();
    }
    return ((TextOrList.Items) value).items();
  }

  List<String> arguments() {
    return value instanceof TextOrList.Text(String text)
            && (shell.isPresent() || (spec.autoShell() && AutoShell.isNeededFor(text)))
        ? List.of(shell.orElse(AutoShell.SHELL), "-c", text)
        : words();
  }

  /**
   * Refuses text that was written for a shell and gets none. {@code echo a > b} would succeed and
   * write no file, and {@code rm -r a && ls b} would delete b. Such a graph is valid in mgmt's
   * format, so only the resource fails.
   */
  void requireShellIfNeeded() throws Failure {
    if (!spec.autoShell()
        && shell.isEmpty()
        && value instanceof TextOrList.Text
        && words().stream().anyMatch(SHELL_SYNTAX.asMatchPredicate())) {
      String shellField =
          switch (name) {
            case "cmd", "undocmd" -> "shell";
            case "watchcmd" -> "watchshell";
            default -> "ifshell";
          };
      throw new Failure(
              "%s has no shell, so its quotes, operators and variables would be plain arguments; set %s: /bin/sh, or write a list"
                  .formatted(name, shellField))
          .untouched();
    }
  }

  /** For a guard: whether cmd runs when it succeeds, as opposed to when it fails. */
  boolean mustSucceed() {
    return !name.endsWith("unless");
  }

  /**
   * One short line for a diff. Secrets are masked first, since a truncated one would not be
   * recognised.
   */
  String summary(Context context) {
    String whole = value instanceof TextOrList.Text(String text) ? text : String.join(" ", words());
    String line = context.mask(whole).strip().replaceAll("\\s+", " ");
    return line.length() <= SHOWN_CHARACTERS ? line : line.substring(0, SHOWN_CHARACTERS) + "...";
  }

  /** The command with no timeout. */
  Command command(List<String> arguments) {
    List<String> all = new ArrayList<>();
    // posix_spawn cannot set a umask, and Tend's own is shared by all of its threads.
    spec.umask()
        .ifPresent(mask ->
            all.addAll(List.of(AutoShell.SHELL, "-c", "umask " + mask + " && exec \"$@\"", "sh")));
    all.addAll(arguments);
    Command command =
        Command.of(all).withEnvironment(spec.env()).withoutEnvironment(spec.unsetEnv());
    command = spec.cwd().map(command::withFolder).orElse(command);
    command = spec.user().map(command::withUser).orElse(command);
    return spec.group().map(command::withGroup).orElse(command);
  }

  /** Runs with the timeout. Throws only if the command cannot start. */
  Exit run(Context context) throws Failure, InterruptedException {
    Command command = command(spec.autoShell() ? argumentsOfFoundProgram(context) : arguments());
    if (spec.timeout() > 0) {
      command = command.withTimeout(Duration.ofSeconds(spec.timeout()));
    }
    Exit exit = context.machine().processes().run(command);
    if (spec.autoShell() && exit.status() == AutoShell.NOT_FOUND) {
      throw failure("exited with status 127: a program that it needs was not found", exit, context);
    }
    return exit;
  }

  private List<String> argumentsOfFoundProgram(Context context) throws Failure {
    Path program = AutoShell.find(program(), spec).orElse(null);
    if (program == null) {
      throw new Failure(
              "cannot start %s: no such program, or it is not executable; install it, or correct the path"
                  .formatted(shownProgram(context)))
          .untouched();
    }
    List<String> arguments = new ArrayList<>(arguments());
    if (arguments.getFirst().equals(program()) && AutoShell.isBareScript(program)) {
      arguments.set(0, program.toString());
      arguments.addFirst(AutoShell.SHELL);
    }
    return arguments;
  }

  private String program() {
    return spec.autoShell() && shell.isEmpty() && value instanceof TextOrList.Text(String text)
        ? AutoShell.programOf(text)
        : arguments().getFirst();
  }

  /**
   * The program's name for messages. The engine would not mask the first word of a longer secret.
   */
  private String shownProgram(Context context) {
    return shell.isEmpty()
            && value instanceof TextOrList.Text(String text)
            && !context.mask(text).contains(program())
        ? "(secret)"
        : program();
  }

  void requireInTime(Exit exit, Context context) throws Failure {
    if (exit.timedOut()) {
      throw failure("timed out after " + spec.timeout() + " s", exit, context);
    }
  }

  /** Names the program alone, because its arguments may hold a password. */
  Failure failure(String what, Exit exit, Context context) {
    return new Failure(
        name + " (" + shownProgram(context) + ") " + what,
        spec.logOutput() == ExecSpec.LogOutput.NEVER ? "" : exit.tail());
  }
}
