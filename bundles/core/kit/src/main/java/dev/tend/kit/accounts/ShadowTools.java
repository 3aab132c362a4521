package dev.tend.kit.accounts;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.kind.Uid;
import dev.tend.api.machine.Command;
import dev.tend.api.machine.Exit;
import dev.tend.api.machine.Machine;
import dev.tend.kit.SystemTool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Runs useradd and its kin, which lock the account files, as package scripts do too. */
public record ShadowTools(Machine machine) {
  /** Resources touch this, so that Tend's own tools do not queue for the lock. */
  public static final Uid ACCOUNT_FILES_LOCK = new Uid("lock", "accounts");

  /**
   * Touched by each user that declares its number. A new account without one comes after those,
   * since the tools might otherwise give it that very number.
   */
  public static final Uid DECLARED_UID = new Uid("numbers", "users");

  /** The same for groups. */
  public static final Uid DECLARED_GID = new Uid("numbers", "groups");

  private static final Duration LOCK_TIMEOUT = Duration.ofMinutes(5);
  private static final Duration LOCK_RETRY_DELAY = Duration.ofMillis(200);
  private static final int ATTEMPTS = 5;

  /** Looks at the files, and runs what is still needed. */
  @FunctionalInterface
  public interface AccountUpdate {
    void run() throws IOException, InterruptedException;
  }

  /**
   * Does the work again if it failed while the files moved. A tool that holds the lock replaces
   * them one by one, so what was seen before it let go may have been half of its change.
   */
  public static void retryIfFilesChange(AccountUpdate work)
      throws IOException, InterruptedException {
    for (int attempt = 1; ; attempt++) {
      Object before = versions();
      try {
        work.run();
        return;
      } catch (Failure failure) {
        if (attempt == ATTEMPTS || before.equals(versions())) {
          throw attempt == 1 ? failure : new Failure(failure.message(), failure.detail());
        }
      }
    }
  }

  private static Object versions() throws IOException {
    return List.of(AccountFile.PASSWD.version(), AccountFile.GROUP.version());
  }

  public void run(String program, List<String> options, String name)
      throws Failure, InterruptedException {
    List<String> arguments = new ArrayList<>(options);
    arguments.addAll(List.of("--", name));
    run(program, arguments, Bytes.EMPTY);
  }

  public void setPasswordHash(String name, String hash) throws Failure, InterruptedException {
    run("chpasswd", List.of("--encrypted"), Bytes.utf8(name + ":" + hash + "\n"));
  }

  /** Adds a group, with the number that it had before if that is still free. */
  public void addGroup(String name, Optional<String> formerGid, boolean system)
      throws IOException, InterruptedException {
    List<String> options = new ArrayList<>(system ? List.of("--system") : List.of());
    if (formerGid.isPresent() && groupWith(formerGid.get()).isEmpty()) {
      options.add("--gid=" + formerGid.get());
    }
    run("groupadd", options, name);
  }

  /** The name of the first local group that has this number. */
  public static Optional<String> groupWith(String gid) throws IOException {
    return AccountFile.GROUP.rows().values().stream()
        .filter(row -> row.get(2).equals(gid))
        .map(List::getFirst)
        .findFirst();
  }

  private void run(String program, List<String> arguments, Bytes input)
      throws Failure, InterruptedException {
    SystemTool tool = new SystemTool(program, "install the package passwd, or shadow-utils");
    Command command = tool.command(arguments).withInput(input);
    long deadline = System.nanoTime() + LOCK_TIMEOUT.toNanos();
    Exit exit = machine.processes().run(command);
    // A tool waits 15 seconds by itself. It says the same to a user who may not lock at all.
    while (isLockedOut(exit) && System.nanoTime() - deadline < 0) {
      if (!Files.isWritable(Path.of("/etc"))) {
        throw new Failure(program + " cannot write to /etc; run Tend as root", exit.tail());
      }
      Thread.sleep(LOCK_RETRY_DELAY);
      exit = machine.processes().run(command);
    }
    var _ = tool.requireSuccess(exit);
  }

  private static boolean isLockedOut(Exit exit) {
    return !exit.succeeded() && exit.stderr().lossyText().contains("cannot lock ");
  }
}
