package dev.tend.host.deploy;

import dev.tend.api.Failure;
import dev.tend.api.machine.Command;
import dev.tend.api.machine.Machine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Decides whether another user could have written a file, or could swap it for one of theirs. */
final class Guard {
  private static final int STICKY = 01000;
  private static final int GROUP_WRITE = 0020;
  private static final int OTHERS_WRITE = 0002;

  private final Machine machine;

  Guard(Machine machine) {
    this.machine = machine;
  }

  /** Checks the thing itself, and every folder and link on the way to it. */
  void check(Path path) throws Refusal, IOException, InterruptedException {
    Path real = path.toRealPath();
    checkOne(real, false);
    checkWay(real.getParent());
    for (Path at = path; !real.equals(path) && at != null; at = at.getParent()) {
      Path parent = at.getParent();
      if (parent != null && Files.isSymbolicLink(at)) {
        checkOwner(at);
        checkWay(parent.toRealPath());
        Path target = parent.resolve(Files.readSymbolicLink(at));
        checkWay(Objects.requireNonNullElse(target.getParent(), target).toRealPath());
      }
    }
  }

  private void checkWay(@Nullable Path folder) throws Refusal, IOException, InterruptedException {
    for (Path at = folder; at != null; at = at.getParent()) {
      checkOne(at, true);
    }
  }

  /** In a sticky folder on the way, others can add entries but not replace ours. */
  private void checkOne(Path path, boolean onTheWay)
      throws Refusal, IOException, InterruptedException {
    checkOwner(path);
    int mode = number(path, "mode");
    if (onTheWay && (mode & STICKY) != 0) {
      return;
    }
    if ((mode & OTHERS_WRITE) != 0) {
      throw unsafe(path, "can be written by every user", "chmod go-w");
    }
    if ((mode & GROUP_WRITE) != 0 && !isForPrivateGroup(path)) {
      throw unsafe(path, "can be written by the members of its group", "chmod go-w");
    }
  }

  private static void checkOwner(Path path) throws Refusal, IOException {
    int owner = number(path, "uid");
    // Inside a user namespace, root appears as whoever owns the root folder.
    if (owner != 0 && owner != self("uid") && owner != number(Path.of("/"), "uid")) {
      String name = Files.getOwner(path, LinkOption.NOFOLLOW_LINKS).getName();
      throw unsafe(path, "belongs to the user " + name, "chown -h " + self("uid"));
    }
  }

  /** Desktops give each user a group of their own, and a umask that lets that group write. */
  private boolean isForPrivateGroup(Path path) throws IOException, InterruptedException {
    if (self("uid") == 0 || number(path, "gid") != self("gid")) {
      return false;
    }
    String user = Files.getOwner(Path.of("/proc/self")).getName();
    String[] group =
        outputOf("getent", "group", Integer.toUnsignedString(self("gid"))).split(":", -1);
    // With an ACL, which ls marks with a plus, the group's bits stand for other users too.
    return group.length == 4
        && group[0].equals(user)
        && (group[3].isEmpty() || group[3].equals(user))
        && outputOf("ls", "-ld", "--", path.toString()).matches("(?s).{10}[ .].*");
  }

  private String outputOf(String... words) throws Failure, InterruptedException {
    Command command = Command.of(List.of(words)).withTimeout(Duration.ofSeconds(10));
    return machine.processes().run(command).stdout().lossyText().strip();
  }

  private static int self(String id) throws IOException {
    return (Integer) Files.getAttribute(Path.of("/proc/self"), "unix:" + id);
  }

  private static int number(Path path, String name) throws IOException {
    return (Integer) Files.getAttribute(path, "unix:" + name, LinkOption.NOFOLLOW_LINKS);
  }

  private static Refusal unsafe(Path path, String fault, String cure) {
    return new Refusal(
        "%s %s, who could run code as Tend; mend it with: %s %1$s".formatted(path, fault, cure));
  }
}
