package dev.tend.resource.exec;

import dev.tend.api.kind.Default;
import dev.tend.api.kind.Doc;
import dev.tend.api.kind.Ignores;
import dev.tend.api.kind.Range;
import dev.tend.api.kind.TextOrList;
import dev.tend.resource.exec.CreatedPathWatches.GuardPath;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The fields of {@link ExecKind}. Old graphs write '' for a field that is not set. */
@Doc(
    "Runs a command: at start, when notified, and for each line that watchcmd prints. With a guard"
        + " (creates, ifcmd, unless, guards) it runs only if every guard lets it.")
@Ignores({"pollint", "state"})
public record ExecSpec(
    @Doc(
            "The command. Text is given to shell, or without one is split at white space, with no"
                + " quoting. A list is the program and its arguments, exactly as written.")
        TextOrList cmd,
    @Doc("Runs the text of cmd as SHELL -c TEXT.") Optional<String> shell,
    @Doc(
            "Seconds after which cmd or a guard is ended, with all that it started, and fails. 0"
                + " or less is no limit.")
        @Default("0")
        long timeout,
    @Doc(
            "A command that keeps running; each non-empty line that it prints wakes the resource."
                + " Its ending is a failure.")
        Optional<TextOrList> watchcmd,
    @Doc("The shell for the text of watchcmd.") Optional<String> watchshell,
    @Doc("A guard: cmd runs only if this command exits with 0. It runs under noop too.")
        Optional<TextOrList> ifcmd,
    @Doc("The shell for the text of ifcmd and unless.") Optional<String> ifshell,
    @Doc(
            "A guard: cmd does not run if this command exits with 0. Its text goes to ifshell, or"
                + " else to shell. It runs under noop too.")
        Optional<TextOrList> unless,
    @Doc("The folder in which the commands run. By default, Tend's own.") Optional<Path> cwd,
    @Doc("Variables for the commands, on top of Tend's own.") Map<String, String> env,
    @Doc("Runs the commands as this user, by name or number, with the user's groups and home.")
        Optional<String> user,
    @Doc("Runs the commands with this primary group, by name or number.") Optional<String> group,
    @Doc(
            "A guard: cmd does not run if anything is at this path. The path is watched, so"
                + " deleting it runs cmd again.")
        Optional<Path> creates,
    @Doc("The exit statuses of cmd that count as success. By default, only 0.")
        List<Integer> returns,
    @Doc("Runs cmd only when notified or woken by watchcmd, and not at start.") boolean refreshonly,
    @Doc(
            "With on_remove: undo, runs once the resource has left the graph, if cmd ever ran. It"
                + " has the shell and the settings of cmd, and must exit with 0.")
        Optional<TextOrList> undocmd,
    @Doc(
            "More guards, each with one of if, unless and unless_exists. Their text has the shell of unless.")
        List<GuardSpec> guards,
    @Doc("Seconds after which the resource is woken again. Unlike meta.poll, it keeps the watches.")
        @Default("0")
        @Range(min = 0)
        int every,
    @Doc(
            "How often cmd is run before a wrong exit status is a failure. Guards are not asked in between.")
        @Default("1")
        @Range(min = 1)
        int tries,
    @Doc("Seconds between tries.") @Default("0") double trySleep,
    @Doc(
            "Text that has no shell goes to /bin/sh if it holds a shell's syntax. It must begin with a program, and status 127 (not found) is a failure, in a guard too.")
        boolean autoShell,
    @Doc("Variables that the commands do not inherit. env may still set them.")
        List<String> unsetEnv,
    @Doc("The commands' umask, in octal. By default, Tend's own.") Optional<String> umask,
    @Doc("When what cmd prints is logged. With never, it is not kept for references either.")
        @Default("on_failure")
        LogOutput logOutput) {

  /** One entry of {@code guards}. */
  @Doc("A guard. Give one of its fields.")
  public record GuardSpec(
      @Doc("cmd runs only if this command exits with 0.") Optional<TextOrList> if_,
      @Doc("cmd does not run if this command exits with 0.") Optional<TextOrList> unless,
      @Doc("Like creates, but a link counts only if its target exists.")
          Optional<Path> unlessExists) {
    boolean hasExactlyOneField() {
      return Stream.of(if_, unless, unlessExists).filter(Optional::isPresent).count() == 1;
    }
  }

  /** When a command's output is logged. */
  public enum LogOutput {
    ALWAYS,
    ON_FAILURE,
    NEVER
  }

  public ExecSpec {
    shell = ifSet(shell);
    watchshell = ifSet(watchshell);
    ifshell = ifSet(ifshell);
    user = ifSet(user);
    group = ifSet(group);
    watchcmd = watchcmd.filter(ExecSpec::isSet);
    ifcmd = ifcmd.filter(ExecSpec::isSet);
    unless = unless.filter(ExecSpec::isSet);
    undocmd = undocmd.filter(ExecSpec::isSet);
    returns = returns.isEmpty() ? List.of(0) : returns;
  }

  boolean isGuarded() {
    return creates.isPresent() || ifcmd.isPresent() || unless.isPresent() || !guards.isEmpty();
  }

  List<GuardPath> guardPaths() {
    List<GuardPath> paths = new ArrayList<>();
    creates.ifPresent(path -> paths.add(new GuardPath(path, false)));
    for (GuardSpec guard : guards) {
      guard.unlessExists().ifPresent(path -> paths.add(new GuardPath(path, true)));
    }
    return paths;
  }

  private static Optional<String> ifSet(Optional<String> text) {
    return text.filter(value -> !value.isEmpty());
  }

  private static boolean isSet(TextOrList command) {
    return !(command instanceof TextOrList.Text(String text) && text.isEmpty());
  }
}
