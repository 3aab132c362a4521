package dev.tend.kit.accounts;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.kind.Uid;
import dev.tend.api.machine.Command;
import dev.tend.api.machine.Exit;
import dev.tend.api.machine.Machine;
import dev.tend.kit.SystemTool;
import dev.tend.kit.accounts.LocalAccounts.GroupPassword;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Changes accounts with {@code useradd} and the other programs of the shadow suite. While another
 * process holds the lock on the account files, as a package's script may, each call waits for up to
 * five minutes.
 */
public record ShadowTools(Machine machine) {
  /** Resources that change accounts touch this UID, so that they do not compete for the lock. */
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

  /** Reads the account files, and runs the tools that are still needed. */
  @FunctionalInterface
  public interface AccountUpdate {
    void run() throws IOException, InterruptedException;
  }

  /**
   * Runs the update, and repeats it if it fails while the account files change. Another tool
   * replaces them one by one, so the update may have read them when only some were new.
   */
  public static void retryIfFilesChange(AccountUpdate update)
      throws IOException, InterruptedException {
    for (int attempt = 1; ; attempt++) {
      Object before = LocalAccounts.SYSTEM.version();
      try {
        update.run();
        return;
      } catch (Failure failure) {
        if (attempt == ATTEMPTS || before.equals(LocalAccounts.SYSTEM.version())) {
          throw attempt == 1 ? failure : new Failure(failure.message(), failure.detail());
        }
      }
    }
  }

  /** Runs a tool on one account, and fails with its output unless it succeeds. */
  public void run(String program, List<String> options, String name)
      throws Failure, InterruptedException {
    List<String> arguments = new ArrayList<>(options);
    arguments.addAll(List.of("--", name));
    run(program, arguments, Bytes.EMPTY);
  }

  /** Sets a hash with {@code chpasswd} or {@code chgpasswd}. No list of processes shows it. */
  public void setPasswordHash(String program, String name, String hash)
      throws Failure, InterruptedException {
    run(program, List.of("--encrypted"), Bytes.utf8(name + ":" + hash + "\n"));
  }

  /** Adds a group, with the number that it had before if that is still free. */
  public void addGroup(String name, Optional<String> formerGid, boolean system)
      throws IOException, InterruptedException {
    List<String> options = new ArrayList<>(system ? List.of("--system") : List.of());
    if (formerGid.isPresent() && LocalAccounts.SYSTEM.groupName(formerGid.get()).isEmpty()) {
      options.add("--gid=" + formerGid.get());
    }
    run("groupadd", options, name);
  }

  /** Gives a group back its members and password. Users that no longer exist are left out. */
  public void restoreGroup(String name, List<String> members, Optional<GroupPassword> password)
      throws IOException, InterruptedException {
    for (String member : existingUsers(members)) {
      run("gpasswd", List.of("--add=" + member), name);
    }
    if (password.isPresent()) {
      setPasswordHash("chgpasswd", name, password.get().hash());
      List<String> administrators = existingUsers(password.get().administrators());
      if (!administrators.isEmpty()) {
        run("gpasswd", List.of("--administrators=" + String.join(",", administrators)), name);
      }
    }
  }

  private List<String> existingUsers(List<String> names) throws IOException {
    List<String> existing = new ArrayList<>();
    for (String name : names) {
      if (machine.accounts().user(name).isPresent()) {
        existing.add(name);
      }
    }
    return existing;
  }

  private void run(String program, List<String> arguments, Bytes input)
      throws Failure, InterruptedException {
    SystemTool tool = new SystemTool(program, "install the package passwd, or shadow-utils");
    Command command = tool.command(arguments).withInput(input);
    long deadline = System.nanoTime() + LOCK_TIMEOUT.toNanos();
    Exit exit = machine.processes().run(command);
    // A tool gives up after 15 seconds. A user without the right to lock gets the same message.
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
