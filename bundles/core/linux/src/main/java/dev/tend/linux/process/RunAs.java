package dev.tend.linux.process;

import dev.tend.api.Failure;
import dev.tend.api.machine.Accounts;
import dev.tend.api.machine.Accounts.User;
import dev.tend.api.machine.Command;
import dev.tend.linux.libc.CFunction;
import java.io.IOException;
import java.util.Optional;

/** The user and group of a command. With neither a user nor a group, it runs as Tend does. */
record RunAs(Optional<User> user, Optional<Long> gid) {
  private static final CFunction GETEUID = new CFunction("geteuid");
  private static final CFunction GETEGID = new CFunction("getegid");

  static RunAs of(Command command, Accounts accounts) throws IOException {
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
    return new RunAs(user, gid);
  }

  /** An ordinary user may name itself, and then there is nothing to switch. */
  boolean needSwitch() throws Failure {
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
}
