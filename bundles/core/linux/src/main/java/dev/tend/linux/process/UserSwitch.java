package dev.tend.linux.process;

import dev.tend.api.Failure;
import dev.tend.api.machine.Exit;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Runs a command as another user, which posix_spawn cannot: setpriv drops root, then env starts the
 * program. The command's variables must not act on setpriv (think of LD_PRELOAD), nor show in an
 * argument list, which all users can read. So they travel as the values of V0, V1 and so on, and
 * env's --split-string unpacks them.
 */
final class UserSwitch {
  /** The exit statuses with which both tools say that the program never ran. */
  private static final List<Integer> NOT_STARTED = List.of(125, 126, 127);

  /** Env's messages begin with its path, and this spelling tells them from a script's own env. */
  private static final String OUR_ENV = "/./env";

  private UserSwitch() {}

  static ResolvedCommand wrap(ResolvedCommand direct, RunAs runAs) throws Failure {
    Path setpriv = ProgramSearch.tool("setpriv");
    List<String> arguments = new ArrayList<>();
    arguments.add("setpriv");
    runAs.user().ifPresent(user -> arguments.add("--reuid=" + user.name()));
    arguments.add("--regid=" + runAs.gid().orElseThrow());
    arguments.add(runAs.user().isPresent() ? "--init-groups" : "--keep-groups");
    arguments.add("--");

    List<String> packed = new ArrayList<>();
    StringBuilder unpack = new StringBuilder("--split-string=--");
    for (String variable : direct.environment()) {
      String carrier = "V" + packed.size();
      packed.add(carrier + "=" + variable);
      unpack.append(" ${").append(carrier).append('}');
    }
    arguments.add(ProgramSearch.tool("env").getParent() + OUR_ENV);
    arguments.add("--ignore-environment");
    arguments.add(unpack.toString());

    if (direct.arguments().getFirst().contains("=")) {
      // Env would take this program for one more variable. With no option, setpriv only runs it.
      arguments.addAll(List.of(setpriv.toString(), "--"));
    }
    arguments.addAll(direct.arguments());
    return new ResolvedCommand(direct.command(), setpriv, arguments, packed, direct.mark(), true);
  }

  /** Why the tools could not start the program, if the exit is theirs. */
  static Optional<String> startError(Exit exit) {
    if (!NOT_STARTED.contains(exit.status())) {
      return Optional.empty();
    }
    String text = exit.output().lossyText().strip();
    String sender = text.substring(0, Math.max(0, text.indexOf(": ")));
    if (text.contains("\n") || !(sender.equals("setpriv") || sender.endsWith(OUR_ENV))) {
      return Optional.empty();
    }
    return Optional.of(
        sender.equals("setpriv")
            ? text
            : "its user cannot run it" + text.substring(text.lastIndexOf(": ")));
  }
}
