package dev.tend.resource.mount;

import dev.tend.api.Failure;
import dev.tend.api.graph.Value;
import dev.tend.api.kind.Change;
import dev.tend.api.kind.Diff;
import dev.tend.api.kind.Finding;
import dev.tend.api.machine.Access;
import dev.tend.api.machine.Accounts;
import dev.tend.api.machine.Disk;
import dev.tend.api.machine.Entry;
import dev.tend.api.machine.Exit;
import dev.tend.api.machine.Folder;
import dev.tend.api.machine.Machine;
import dev.tend.api.machine.Status;
import dev.tend.kit.SystemTool;
import dev.tend.kit.disk.DiskEntries;
import dev.tend.kit.disk.FileOwnership;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * A folder to mount on: what is mounted there, and the changes that mount(8) and umount(8) make to
 * it.
 */
record MountPoint(Path path, Machine machine) {
  private static final String CURE = "install the package mount, or util-linux";
  private static final SystemTool MOUNT = new SystemTool("mount", CURE);
  private static final SystemTool UMOUNT = new SystemTool("umount", CURE);

  /** Follows only the links that the disk trusts, and does not enter a mount, which may hang. */
  static MountPoint of(Path declared, Machine machine) throws IOException {
    Path parent = declared.getParent();
    Disk disk = machine.disk();
    Path path =
        parent == null
            ? declared
            : DiskEntries.resolveLinks(parent, disk).resolve(declared.getFileName());
    boolean mounted = MountInfoEntry.at(path).isPresent();
    return new MountPoint(mounted ? path : DiskEntries.resolveLinks(path, disk), machine);
  }

  Optional<MountInfoEntry> mounted() throws IOException {
    return MountInfoEntry.at(path);
  }

  boolean exists() {
    return Files.exists(path);
  }

  boolean hasParent() {
    return Files.isDirectory(parent());
  }

  private Path parent() {
    return Objects.requireNonNullElse(path.getParent(), path);
  }

  void mount(FstabEntry entry) throws IOException, InterruptedException {
    boolean missing = !exists();
    if (missing) {
      makeFolder();
    }
    try {
      run(entry.type(), entry.options().text(), entry.plainDevice());
    } catch (Failure failure) {
      if (missing) {
        removeIfEmpty();
      }
      throw failure;
    }
    // With nofail, mount succeeds without a device.
    MountInfoEntry now =
        mounted().orElseThrow(() -> new Failure("mount left nothing at " + path + "; see dmesg"));
    if (!MountDevices.matches(now, entry, machine)) {
      throw new Failure(
          "it is mounted, but the kernel calls it %s; write device and type so"
              .formatted(now.description()));
    }
    requireOptions(entry.options(), Optional.empty());
  }

  /** Of a bind mount, only its own flags are changed, and not the file system behind it. */
  void remount(MountInfoEntry mount, MountOptions options, boolean bound)
      throws IOException, InterruptedException {
    String rest = options.without("r?bind").text();
    run(mount.type(), (bound ? "remount,bind," : "remount,") + rest, mount.source());
  }

  /**
   * Fails unless the kernel has taken the options. The former ones are those that a remount should
   * have replaced.
   */
  void requireOptions(MountOptions options, Optional<MountOptions> former) throws IOException {
    List<String> unmet = new ArrayList<>();
    MountInfoEntry now = mounted().orElse(null);
    if (now != null) {
      unmet.addAll(options.unmetBy(now));
      former.ifPresent(it -> unmet.addAll(options.unchangedSince(it, now)));
    }
    if (!unmet.isEmpty()) {
      throw new Failure(
          "the kernel did not take the option %s; leave it out, or unmount %s so that it is mounted afresh"
              .formatted(String.join(",", unmet), path));
    }
  }

  /** A tmpfs gives its top folder the options mode, uid and gid only when it is first mounted. */
  Finding checkTmpfsRoot(MountOptions options) throws IOException {
    Access wanted = rootAccessOf(options);
    Optional<Status> root =
        wanted.isEmpty() ? Optional.empty() : DiskEntries.statusOf(machine.disk().find(path));
    List<Diff> diffs = root.map(it -> FileOwnership.diffs(it, wanted)).orElse(List.of());
    return diffs.isEmpty()
        ? Finding.inOrder()
        : Finding.change(Change.Verb.UPDATE, diffs, () -> setAccess(wanted))
            .withPrior(Value.Mapping.EMPTY);
  }

  private Access rootAccessOf(MountOptions options) throws IOException {
    String mode = options.value("mode").orElse("");
    Access access =
        mode.matches("0?[0-7]{1,4}")
            ? Access.KEEP.withMode(Integer.parseInt(mode, 8))
            : Access.KEEP;
    Accounts accounts = machine.accounts();
    if (options.value("uid").isPresent()) {
      access = accounts.uid(options.value("uid").get()).map(access::withOwner).orElse(access);
    }
    if (options.value("gid").isPresent()) {
      access = accounts.gid(options.value("gid").get()).map(access::withGroup).orElse(access);
    }
    return access;
  }

  private void setAccess(Access access) throws Failure {
    try (Entry root = machine.disk().find(path).orElse(null)) {
      if (root != null) {
        root.setAccess(access);
      }
    }
  }

  boolean holdsAnything() throws Failure {
    try (Entry entry = machine.disk().find(path).orElse(null)) {
      return entry instanceof Folder folder && !folder.names().isEmpty();
    }
  }

  /** Given both source and target, mount takes no options from fstab. */
  private void run(String type, String options, String source)
      throws Failure, InterruptedException {
    String from = "--source=" + (source.isEmpty() ? "none" : source);
    List<String> arguments =
        List.of("--types=" + type, "--options=" + options, from, "--target=" + path);
    var _ = MOUNT.run(machine, arguments);
  }

  /** It never forces an unmount, and never unmounts lazily or recursively. */
  void unmount(MountInfoEntry mount) throws IOException, InterruptedException {
    if (!mounted().map(MountInfoEntry::id).equals(Optional.of(mount.id()))) {
      throw new Failure("what is mounted at " + path + " changed after the check; try again")
          .untouched();
    }
    Exit exit = machine.processes().run(UMOUNT.command(List.of("--", path.toString())));
    if (!exit.succeeded() && exit.tail().contains("busy")) {
      throw new Failure(
              "%s is busy, so it stays mounted; end what uses it (fuser -vm) and unmount what is below it (findmnt -R)"
                  .formatted(path))
          .untouched();
    }
    var _ = UMOUNT.requireSuccess(exit);
  }

  private void makeFolder() throws Failure, InterruptedException {
    try (Entry entry = machine.disk().follow(parent()).orElse(null)) {
      if (entry instanceof Folder folder) {
        folder.makeFolder(path.getFileName().toString(), Access.KEEP.withMode(0755)).close();
        folder.sync();
      }
    }
  }

  void removeIfEmpty() throws IOException, InterruptedException {
    if (mounted().isEmpty()) {
      DiskEntries.removeIfEmptyFolder(path, machine.disk());
    }
  }
}
