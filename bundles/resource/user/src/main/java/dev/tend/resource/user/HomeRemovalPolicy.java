package dev.tend.resource.user;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.tend.api.kind.Context;
import dev.tend.api.kind.Purge;
import dev.tend.api.kind.Uid;
import dev.tend.kit.accounts.LocalAccounts;
import dev.tend.kit.accounts.LocalAccounts.UserEntry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Decides whether a user's home folder is theirs alone, so that it may go with the account. */
final class HomeRemovalPolicy {
  private HomeRemovalPolicy() {}

  /** Touched by each user whose declared home is this folder, or lies in it. */
  static Uid homeUid(Path folder) {
    return new Uid("home", folder.normalize().toString());
  }

  /** Why the home must stay. Empty if it may be deleted, or is not there. */
  static Optional<String> reasonToKeep(UserEntry user, LocalAccounts local, Context context)
      throws IOException {
    Path home = Path.of(user.home());
    if (!home.isAbsolute() || !Files.exists(home)) {
      return Optional.empty();
    }
    if (Purge.objectionTo(user.home()).isPresent()) {
      return Optional.of("its path has an empty, . or .. part, and may name another folder");
    }
    Path real = home.toRealPath();
    for (UserEntry other : local.users()) {
      Path theirs = Path.of(other.home()).normalize();
      if (!other.name().equals(user.name())
          && (theirs.startsWith(home.normalize())
              || (theirs.isAbsolute()
                  && Files.exists(theirs)
                  && theirs.toRealPath().startsWith(real)))) {
        return Optional.of("the user " + other.name() + " has the home " + theirs);
      }
    }
    if (context.declares(homeUid(home)) || context.declares(homeUid(real))) {
      return Optional.of("another user of the graph may have its home there");
    }
    int owner = (int) Files.getAttribute(home, "unix:uid", NOFOLLOW_LINKS);
    if (!Integer.toUnsignedString(owner).equals(user.uid())) {
      return Optional.of("it belongs to uid " + Integer.toUnsignedString(owner));
    }
    return mountIn(real).map(point -> "a file system is mounted at " + point);
  }

  /** userdel would empty a file system that is mounted in the home, such as a network share. */
  private static Optional<String> mountIn(Path folder) throws IOException {
    String escaped = folder.toString().replace("\\", "\\134").replace(" ", "\\040");
    return new String(Files.readAllBytes(Path.of("/proc/self/mountinfo")), UTF_8)
        .lines()
        .map(line -> line.split(" ", -1)[4])
        .filter(point -> (point + "/").startsWith(escaped + "/"))
        .findFirst();
  }
}
