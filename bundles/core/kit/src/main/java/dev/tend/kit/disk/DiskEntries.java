package dev.tend.kit.disk;

import dev.tend.api.Failure;
import dev.tend.api.machine.Disk;
import dev.tend.api.machine.Entry;
import dev.tend.api.machine.Folder;
import dev.tend.api.machine.Status;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.Objects;
import java.util.Optional;

/** Short sequences of calls on the {@link Disk} that kinds need often. */
public final class DiskEntries {
  private DiskEntries() {}

  /** The status of what {@link Disk#find} or one of its kin has found. The entry is closed. */
  public static Optional<Status> statusOf(Optional<Entry> found) {
    try (Entry entry = found.orElse(null)) {
      return entry == null ? Optional.empty() : Optional.of(entry.status());
    }
  }

  /** The folder that the path leads to, for the caller to close. Empty if it is anything else. */
  public static Optional<Folder> openFolder(Path path, Disk disk) throws Failure {
    Entry entry = disk.follow(path).orElse(null);
    if (entry != null && !(entry instanceof Folder)) {
      entry.close();
      return Optional.empty();
    }
    return Optional.ofNullable((Folder) entry);
  }

  /**
   * The entry at a path below another entry, reached through no link, for the caller to close.
   *
   * @param top it is closed, unless it is itself the result
   * @param relative names with a slash between them; if it is empty, the result is the top
   */
  public static Optional<Entry> findBelow(Optional<Entry> top, String relative) throws Failure {
    Optional<Entry> entry = top;
    for (String name : relative.isEmpty() ? new String[0] : relative.split("/", -1)) {
      try (Entry above = entry.orElse(null)) {
        entry = above instanceof Folder folder ? folder.find(name) : Optional.empty();
      }
    }
    return entry;
  }

  /** The path with its links resolved, as by {@link Disk#follow}. A missing one stays as it is. */
  public static Path resolveLinks(Path path, Disk disk) throws Failure {
    try (Entry entry = disk.follow(path).orElse(null)) {
      return entry == null ? path : Path.of(entry.path());
    }
  }

  /** Removes what is at the path, durably, if it is an empty folder. */
  public static void removeIfEmptyFolder(Path path, Disk disk)
      throws Failure, InterruptedException {
    try (Folder parent =
            openFolder(Objects.requireNonNullElse(path.getParent(), path), disk).orElse(null);
        Entry entry = disk.find(path).orElse(null)) {
      if (parent != null && entry instanceof Folder folder && folder.names().isEmpty()) {
        parent.remove(path.getFileName().toString());
        parent.sync();
      }
    }
  }

  /**
   * Whether every user may enter all the folders above a path. False if one is missing, since it
   * may yet be made private.
   */
  public static boolean canOthersReach(String path) {
    try {
      Path above = Path.of(path).getParent();
      for (Path at = above == null ? null : above.toRealPath(); at != null; at = at.getParent()) {
        if (!Files.getPosixFilePermissions(at).contains(PosixFilePermission.OTHERS_EXECUTE)) {
          return false;
        }
      }
      return true;
    } catch (IOException | InvalidPathException cannotTell) {
      return false;
    }
  }
}
