package dev.tend.kit.edit;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.machine.Access;
import dev.tend.api.machine.Disk;
import dev.tend.api.machine.Entry;
import dev.tend.api.machine.Folder;
import dev.tend.api.machine.Status;
import dev.tend.kit.disk.DiskEntries;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The folder and name that a path leads to. The folder is kept open, so that nobody can swap it for
 * a link.
 */
record FileLocation(Folder folder, String name, Disk disk) implements AutoCloseable {
  private static final int LARGEST = 8 << 20;
  private static final int WRITER_PROBES = 5;

  /** A file's text at one moment. A missing file has no status. */
  record Snapshot(Bytes text, Optional<Status> status) {
    static final Snapshot MISSING = new Snapshot(Bytes.EMPTY, Optional.empty());

    /** The mode and owners of the file. They are empty if it is missing. */
    Access access() {
      return status
          .map(it -> Access.KEEP.withMode(it.mode()).withOwner(it.owner()).withGroup(it.group()))
          .orElse(Access.KEEP);
    }

    /**
     * The lines that a later text has added at the end of this one. Empty if it differs in any
     * other way.
     */
    Optional<Bytes> appendedIn(Bytes later) {
      byte[] old = text.toArray();
      byte[] now = later.toArray();
      boolean whole = old.length == 0 || old[old.length - 1] == '\n' || now.length == old.length;
      return whole
              && now.length >= old.length
              && Arrays.equals(old, 0, old.length, now, 0, old.length)
          ? Optional.of(Bytes.copyOf(Arrays.copyOfRange(now, old.length, now.length)))
          : Optional.empty();
    }
  }

  /** Follows the links that the disk trusts. Null if the folder is missing. */
  static @Nullable FileLocation of(Path path, Disk disk) throws Failure {
    Path real = DiskEntries.resolveLinks(path, disk);
    Path parent = real.getParent();
    if (parent == null || real.endsWith("..") || real.endsWith(".")) {
      throw new Failure(path + " is a folder; name a file").untouched();
    }
    Folder folder = DiskEntries.openFolder(parent, disk).orElse(null);
    return folder == null ? null : new FileLocation(folder, real.getFileName().toString(), disk);
  }

  Snapshot read() throws IOException {
    try (Entry entry = folder.find(name).orElse(null)) {
      return entry == null ? Snapshot.MISSING : read(entry);
    }
  }

  static Snapshot read(Entry entry) throws IOException {
    if (entry.status().type() == Status.Type.LINK) {
      throw refusal(entry, "is a link that leads nowhere; make its target, or remove it");
    }
    if (entry.status().type() != Status.Type.FILE) {
      throw refusal(entry, "is not a regular file; name one that is");
    }
    if (entry.mayBePlanted()) {
      throw refusal(entry, "may be a hard link that another user planted; replace it with a copy");
    }
    return readText(entry);
  }

  /**
   * Skips the checks of {@link #read(Entry)}, for a file that has passed them and may have been
   * replaced since.
   */
  static Snapshot readText(Entry file) throws IOException {

    try (InputStream in = file.read()) {
      byte[] text = in.readNBytes(LARGEST + 1);
      if (text.length > LARGEST) {
        throw refusal(file, "is larger than 8 MiB, the most that is edited; use a file resource");
      }
      for (byte each : text) {
        if (each == 0) {
          throw refusal(
              file, "holds NUL bytes, as binary files and UTF-16 do; convert it to UTF-8");
        }
      }
      return new Snapshot(Bytes.copyOf(text), Optional.of(file.status()));
    }
  }

  private static Failure refusal(Entry entry, String why) {
    return new Failure(entry.path() + " " + why).untouched();
  }

  /** Whether no other program has written or replaced the file since it was read. */
  boolean isUnchangedSince(Snapshot snapshot) throws Failure {
    return DiskEntries.statusOf(folder.find(name))
        .map(Status::version)
        .equals(snapshot.status().map(Status::version));
  }

  /** Why the file is being written. It looks a few times, so that a brief write does not count. */
  Optional<String> beingWritten() throws Failure {
    Optional<String> reason = Optional.empty();
    for (int probe = 0; probe == 0 || (probe < WRITER_PROBES && reason.isPresent()); probe++) {
      try (Entry entry = folder.find(name).orElse(null)) {
        reason = entry == null ? Optional.empty() : disk.beingWritten(entry);
      }
    }
    return reason;
  }

  /** Whether programs have the file open for writing, and all of them only to append to it. */
  boolean isHeldByAppenders() throws Failure {
    try (Entry entry = folder.find(name).orElse(null)) {
      return entry != null && disk.isOpenOnlyForAppending(entry);
    }
  }

  @Override
  public void close() {
    folder.close();
  }
}
