package dev.tend.linux.process;

import dev.tend.api.Failure;
import dev.tend.api.machine.Accounts;
import dev.tend.api.machine.Accounts.User;
import dev.tend.api.machine.Command;
import dev.tend.api.machine.Exit;
import dev.tend.linux.libc.CFunction;
import java.io.IOException;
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
record UserSwitch(Optional<User> user, Optional<Long> gid) {
  private static final CFunction GETEUID = new CFunction("geteuid");
  private static final CFunction GETEGID = new CFunction("getegid");

  /** The exit statuses with which both tools say that the program never ran. */
  private static final List<Integer> NOT_STARTED = List.of(125, 126, 127);

  /** Env's messages begin with its path, and this spelling tells them from a script's own env. */
  private static final String OUR_ENV = "/./env";

  /** With neither a user nor a group, the command runs as Tend does. */
  static UserSwitch of(Command command, Accounts accounts) throws IOException {
    Optional<User> user = Optional.empty();
    if (command.user().isPresent()) {
      String name = command.user().get();
      user = Optional.of(accounts.user(name).orElseThrow(() -> unknown("user", name)));
    }
    Optional<Long> gid = user.map(User::gid);
    if (command.group().isPresent()) {
      String name = command.group().get();
      gid = Optional.of(accounts.gid(name).orElseThrow(() -> unknown("group", name)));
    }
    return new UserSwitch(user, gid);
  }

  /** An ordinary user may name itself, and then there is nothing to switch. */
  boolean isNeeded() throws Failure {
    if (gid.isEmpty()) {
      return false;
    }
    long ownUid = Integer.toUnsignedLong(GETEUID.callInt());
    long ownGid = Integer.toUnsignedLong(GETEGID.callInt());
    if (ownUid != 0 && (gid.get() != ownGid || user.map(User::uid).orElse(ownUid) != ownUid)) {
      throw new Failure("only root can run a command as another user or group");
    }
    return ownUid == 0;
  }

  private static Failure unknown(String sort, String name) {
    return new Failure("there is no " + sort + " \"" + name + "\"; create it first");
  }

  ResolvedCommand wrap(ResolvedCommand direct) throws Failure {
    Path setpriv = ProgramSearch.tool("setpriv");
    List<String> arguments = new ArrayList<>(List.of("setpriv"));
    user.ifPresent(account -> arguments.add("--reuid=" + account.name()));
    arguments.add("--regid=" + gid.orElseThrow());
    arguments.add(user.isPresent() ? "--init-groups" : "--keep-groups");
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
