package dev.tend.resource.file.entry;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.kind.Backup;
import dev.tend.api.machine.Access;
import dev.tend.api.machine.Disk;
import dev.tend.api.machine.Entry;
import dev.tend.api.machine.Status;
import dev.tend.resource.file.spec.FileMode;
import dev.tend.resource.file.spec.FileSpec;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What one file, folder or link should be.
 *
 * @param content as declared, or from a backup in the ledger
 * @param source what it is a copy of, which the caller keeps open
 * @param attributes the extended attributes that an undo puts back; null to keep those that are
 *     there
 */
public record DesiredEntry(
    Status.Type type,
    @Nullable Backup content,
    @Nullable Entry source,
    String target,
    DesiredPermissions permissions,
    @Nullable Map<String, Bytes> attributes) {
  private static final int CHUNK = 1 << 16;

  public static DesiredEntry of(
      FileSpec want, @Nullable Entry source, DesiredPermissions permissions) {
    Status.Type type = want.type();
    // Graphs of mgmt give content to folders, where it means nothing.
    Bytes bytes = type == Status.Type.FILE ? want.content().orElse(null) : null;
    Backup content = bytes == null ? null : new Backup("", bytes.size(), bytes::stream);
    boolean wholeTree =
        type == Status.Type.FOLDER && want.recurse() && (source == null || !want.mirror());
    DesiredPermissions own = wholeTree ? permissions.forType(type) : permissions;
    return new DesiredEntry(type, content, source, want.target().orElse(""), own, null);
  }

  /** Null if no source is declared. A missing source is an error, and never counts as empty. */
  public static @Nullable Entry openSource(FileSpec want, Disk disk) throws IOException {
    if (want.source().isEmpty()) {
      return null;
    }
    Path path = want.source().get();
    Entry source = disk.follow(path).orElse(null);
    if (source == null) {
      throw new PreconditionException(
          "the source " + path + " does not exist; make it, or correct its path");
    }
    Status.Type type = source.status().type();
    if (type != want.type()) {
      source.close();
      String cure =
          switch (type) {
            case FOLDER -> "end the path with / to copy a folder";
            case FILE -> "drop the / from the end of the path to copy a file";
            default -> "only files and folders can be copied";
          };
      throw new Failure("the source " + path + " is a " + EntryTypeNames.of(type) + "; " + cure)
          .untouched();
    }
    return source;
  }

  /** An entry with no content of its own. */
  public static DesiredEntry ofType(Status.Type type, DesiredPermissions permissions) {
    return new DesiredEntry(type, null, null, "", permissions, null);
  }

  /** An entry of another type that stays, of which only the access is managed. */
  public static DesiredEntry keepingTypeOf(Entry found, DesiredPermissions permissions) {
    Status.Type type = found.status().type();
    return ofType(type, permissions.forType(type));
  }

  /** A copy of an entry of a source tree. */
  public static DesiredEntry copyOf(Entry source, DesiredPermissions permissions) throws Failure {
    Status status = source.status();
    // As with cp -p, a copy that gets another owner loses its set-id bits, unless the source is
    // root's.
    boolean trusted =
        status.owner() == 0 || status.owner() == permissions.owners().owner().orElse(0);
    int mode =
        status.mode() & (trusted || status.type() == Status.Type.FOLDER ? ~0 : ~FileMode.SET_ID);
    DesiredPermissions own =
        permissions.copiesModes()
            ? permissions.withMode(FileMode.of(mode))
            : permissions.forType(status.type());
    return switch (status.type()) {
      case FILE, FOLDER -> new DesiredEntry(status.type(), null, source, "", own, null);
      case LINK ->
          new DesiredEntry(status.type(), null, source, source.target(), permissions, null);
      case FIFO, SOCKET, DEVICE ->
          throw new Failure(
                  "cannot copy %s: it is a %s; move it out of the source"
                      .formatted(source.path(), EntryTypeNames.of(status.type())))
              .untouched();
    };
  }

  public DesiredEntry withPermissions(DesiredPermissions other) {
    return new DesiredEntry(type, content, source, target, other, attributes);
  }

  public boolean hasContent() {
    return type == Status.Type.FILE && (content != null || source != null);
  }

  long size() {
    long declared = content == null ? 0 : content.size();
    return source == null ? declared : source.status().size();
  }

  public InputStream read() throws IOException {
    if (source != null) {
      return source.read();
    }
    return content != null ? content.source().open() : InputStream.nullInputStream();
  }

  /** Why the source must not be copied now, or why a copy that was just made must not be used. */
  public Optional<String> sourceBeingWritten(Disk disk) throws Failure {
    return source == null ? Optional.empty() : disk.beingWritten(source);
  }

  /** Whether the entry has the right type, and the right content or target. */
  public boolean isMetBy(Entry found) throws IOException {
    if (found.status().type() != type) {
      return false;
    }
    if (type == Status.Type.LINK) {
      return found.target().equals(target);
    }
    return !hasContent() || hasSameContent(found);
  }

  private boolean hasSameContent(Entry found) throws IOException {
    // The files of /proc claim to be empty.
    boolean sizeIsKnown = source == null || size() > 0;
    if (sizeIsKnown && found.status().size() != size()) {
      return false;
    }
    long left = sizeIsKnown ? size() : Long.MAX_VALUE;
    byte[] wanted = new byte[(int) Math.min(left, CHUNK)];
    byte[] present = new byte[wanted.length];
    try (InputStream want = read();
        InputStream have = found.read()) {
      while (left > 0) {
        int chunk = (int) Math.min(left, CHUNK);
        int count = want.readNBytes(wanted, 0, chunk);
        if (!Arrays.equals(wanted, 0, count, present, 0, have.readNBytes(present, 0, chunk))) {
          return false;
        }
        left = count < chunk ? 0 : left - count;
      }
      return true;
    }
  }

  /**
   * The mode and owners for writing this entry in place of the old one, which is null if there is
   * none.
   */
  public Access accessWhenReplacing(@Nullable Entry old) throws Failure {
    if (old != null && old.status().type() == type) {
      Access access = permissions.forReplacementOf(old);
      return type == Status.Type.LINK ? withOwnersOf(old.status(), access) : access;
    }
    if (source == null || type == Status.Type.LINK || !permissions.copiesModes()) {
      return permissions.forNew(type, type == Status.Type.FOLDER ? 0777 : 0666);
    }
    // As with cp, a new copy is no more readable than its source.
    int usual = source.status().mode() & 0777;
    Access access = permissions.forNew(type, usual);
    return access.withMode(access.mode().orElse(usual & ~permissions.umask()));
  }

  /** The access, with the entry's owner and group where it gives none. */
  public static Access withOwnersOf(Status status, Access access) {
    return access
        .withOwner(access.owner().orElse(status.owner()))
        .withGroup(access.group().orElse(status.group()));
  }
}
