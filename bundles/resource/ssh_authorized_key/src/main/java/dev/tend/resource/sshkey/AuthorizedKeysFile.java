package dev.tend.resource.sshkey;

import dev.tend.api.Failure;
import dev.tend.api.graph.Value;
import dev.tend.api.kind.Change;
import dev.tend.api.kind.Diff;
import dev.tend.api.kind.Finding;
import dev.tend.api.kind.Past;
import dev.tend.api.machine.Access;
import dev.tend.api.machine.Accounts;
import dev.tend.api.machine.Disk;
import dev.tend.api.machine.Entry;
import dev.tend.api.machine.Folder;
import dev.tend.api.machine.Machine;
import dev.tend.api.machine.Status;
import dev.tend.kit.CompositeChanges;
import dev.tend.kit.Presence;
import dev.tend.kit.disk.DiskEntries;
import dev.tend.kit.disk.FileOwnership;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The file that a resource's key goes into, and the owners and modes that sshd demands of it and
 * its folders.
 */
record AuthorizedKeysFile(Path path, Accounts.@Nullable User user, Disk disk) {
  static final String IN_HOME = ".ssh/authorized_keys";

  private static final String MADE_FOLDER = "folder";
  private static final int SHARED_WRITE = 0022;

  /** Empty if the user is needed and does not exist. */
  static Optional<AuthorizedKeysFile> of(AuthorizedKeySpec want, Machine machine)
      throws IOException {
    Accounts.User user =
        want.user().isEmpty() ? null : machine.accounts().user(want.user()).orElse(null);
    if (user == null) {
      return want.file()
          .filter(_ -> want.user().isEmpty() || want.state() == Presence.ABSENT)
          .map(file -> new AuthorizedKeysFile(file, null, machine.disk()));
    }
    if (want.file().isEmpty() && !user.home().isAbsolute()) {
      throw new Failure("the user " + want.user() + " has no home; give one, or set file");
    }
    Path path = want.file().orElseGet(() -> user.home().resolve(IN_HOME));
    return Optional.of(new AuthorizedKeysFile(path, user, machine.disk()));
  }

  Path folder() {
    return Objects.requireNonNullElse(path.getParent(), path);
  }

  Path aboveFolder() {
    return Objects.requireNonNullElse(folder().getParent(), folder());
  }

  /** A new file is its user's. With no user named, it goes to whoever owns the nearest folder. */
  Access accessIfNew() throws Failure {
    Access access = Access.KEEP.withMode(0600);
    if (user != null) {
      return access.withOwner(user.uid()).withGroup(user.gid());
    }
    Optional<Status> nearest = statusOf(folder());
    return (nearest.isPresent() ? nearest : statusOf(aboveFolder()))
        .map(it -> access.withOwner(it.owner()).withGroup(it.group()))
        .orElse(access);
  }

  /**
   * Makes the folder if it is missing. Outside the user's home it is not private, since it may hold
   * the keys of other users.
   */
  Finding checkFolder() throws Failure {
    if (statusOf(folder()).isPresent()) {
      return Finding.inOrder();
    }
    if (statusOf(aboveFolder()).isEmpty()) {
      return Finding.unknown(
          aboveFolder() + " does not exist; declare it, or give the user create_home: true");
    }
    Access access =
        user == null || folder().startsWith(user.home())
            ? accessIfNew().withMode(0700)
            : Access.KEEP.withMode(0755);
    Diff diff = Diff.of("folder", Optional.empty(), folder());
    return Finding.change(Change.Verb.CREATE, List.of(diff), () -> makeFolder(access))
        .withPrior(Value.Mapping.of(Map.of(MADE_FOLDER, folder().toString())));
  }

  private void makeFolder(Access access) throws Failure, InterruptedException {
    String name = folder().getFileName().toString();
    try (Folder parent =
        DiskEntries.openFolder(aboveFolder(), disk)
            .orElseThrow(
                () -> new Failure(aboveFolder() + " is not a folder; make it one").untouched())) {
      try (Folder.Reservation _ = parent.reserve(name);
          Folder made = parent.makeFolder(name, Access.KEEP)) {
        // The user may have moved somebody else's folder here, which must not become theirs.
        if (made.names().isEmpty()) {
          made.setAccess(access);
          made.sync();
        }
      }
      parent.sync();
    }
  }

  /** Removes the folder if the resource made it, and it is empty. */
  void removeFolderIfMade(Past past) throws Failure, InterruptedException {
    if (past.prior().get(MADE_FOLDER).equals(Optional.of(Value.of(folder().toString())))) {
      DiskEntries.removeIfEmptyFolder(folder(), disk);
    }
  }

  /**
   * Takes away the right of others to write, for which sshd would ignore the file. Nothing is given
   * to the user: it may be a file of root's that the user has moved here.
   */
  Finding checkAccess() throws Failure {
    if (user == null) {
      return Finding.inOrder();
    }
    boolean inSshFolder = folder().equals(user.home().resolve(".ssh"));
    return CompositeChanges.inSequence(
        checkHome(user),
        checkAccess(path, user, 0044),
        inSshFolder ? checkAccess(folder(), user, 0011) : Finding.inOrder());
  }

  /** The home is not changed, since it is not this resource's. Debian lets its own group write. */
  private Finding checkHome(Accounts.User reader) throws Failure {
    Status home = path.startsWith(reader.home()) ? statusOf(reader.home()).orElse(null) : null;
    if (home == null) {
      return Finding.inOrder();
    }
    int forbidden = home.group() == reader.gid() ? 0002 : SHARED_WRITE;
    return (home.owner() == reader.uid() || home.owner() == 0) && (home.mode() & forbidden) == 0
        ? Finding.inOrder()
        : Finding.unknown(
            "sshd ignores the keys while others can write to %s; give it to %s, and chmod go-w it"
                .formatted(reader.home(), reader.name()));
  }

  private Finding checkAccess(Path what, Accounts.User reader, int letsOthersIn) throws Failure {
    Status status = statusOf(what).orElse(null);
    if (status == null) {
      return Finding.inOrder();
    }
    if (status.owner() != reader.uid()
        && (status.owner() != 0 || (status.mode() & letsOthersIn) == 0)) {
      return Finding.unknown(
          "sshd cannot use %s, which belongs to uid %d; give it to %s with chown"
              .formatted(what, status.owner(), reader.name()));
    }
    if ((status.mode() & SHARED_WRITE) == 0) {
      return Finding.inOrder();
    }
    String narrowed = FileOwnership.octal(status.mode() & ~SHARED_WRITE);
    return Finding.change(
        Diff.of("mode of " + what, FileOwnership.octal(status.mode()), narrowed),
        () -> removeSharedWrite(what));
  }

  private void removeSharedWrite(Path what) throws Failure, InterruptedException {
    try (Entry entry = disk.follow(what).orElse(null)) {
      if (entry != null) {
        entry.setAccess(Access.KEEP.withMode(entry.status().mode() & ~SHARED_WRITE));
        entry.sync();
      }
    }
  }

  private Optional<Status> statusOf(Path what) throws Failure {
    return DiskEntries.statusOf(disk.follow(what));
  }
}
