package dev.tend.resource.file;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.kind.Backup;
import dev.tend.api.machine.Access;
import dev.tend.api.machine.Entry;
import dev.tend.api.machine.Status;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one entry should be.
 *
 * @param content declared, or kept by the ledger
 * @param source what it is a copy of, which the caller keeps open
 * @param attributes the extended ones that an undo puts back; null to keep those that are there
 */
record Goal(
    Status.Type type,
    @Nullable Backup content,
    @Nullable Entry source,
    String target,
    Rights rights,
    @Nullable Map<String, Bytes> attributes) {
  private static final int CHUNK = 1 << 16;

  Goal(
      Status.Type type,
      @Nullable Backup content,
      @Nullable Entry source,
      String target,
      Rights rights) {
    this(type, content, source, target, rights, null);
  }

  static Goal of(Spec want, @Nullable Entry source, Rights rights) {
    Status.Type type = want.type();
    // Graphs of mgmt give content to folders, where it means nothing.
    Bytes bytes = type == Status.Type.FILE ? want.content().orElse(null) : null;
    Backup content = bytes == null ? null : new Backup("", bytes.size(), bytes::stream);
    boolean wholeTree =
        type == Status.Type.FOLDER && want.recurse() && (source == null || !want.mirror());
    return new Goal(
        type, content, source, want.target().orElse(""), wholeTree ? rights.searchable() : rights);
  }

  /** An entry of another type that stays, of which only the access is managed. */
  static Goal keeping(Entry found, Rights rights) {
    Status.Type type = found.status().type();
    return new Goal(type, null, null, "", rights.forAny(type));
  }

  /** A copy of an entry of a source tree. */
  static Goal copyOf(Entry model, Rights rights) throws Failure {
    Status status = model.status();
    // As with cp -p, nobody gets a set-id program of another user's out of a copy.
    boolean trusted = status.owner() == 0 || status.owner() == rights.owner().orElse(0);
    int mode = status.mode() & (trusted || status.type() == Status.Type.FOLDER ? ~0 : ~Mode.SET_ID);
    Rights own =
        rights.copiesModes() ? rights.withMode(Mode.of(mode)) : rights.forAny(status.type());
    return switch (status.type()) {
      case FILE, FOLDER -> new Goal(status.type(), null, model, "", own);
      case LINK -> new Goal(status.type(), null, model, model.target(), rights);
      case FIFO, SOCKET, DEVICE ->
          throw new Failure(
                  "cannot copy "
                      + model.path()
                      + ": it is a "
                      + Words.of(status.type())
                      + "; move it out of the source")
              .untouched();
    };
  }

  Goal withRights(Rights other) {
    return new Goal(type, content, source, target, other, attributes);
  }

  boolean hasContent() {
    return type == Status.Type.FILE && (content != null || source != null);
  }

  long size() {
    return source != null ? source.status().size() : content != null ? content.size() : 0;
  }

  InputStream read() throws IOException {
    if (source != null) {
      return source.read();
    }
    return content != null ? content.source().open() : InputStream.nullInputStream();
  }

  /** Whether the entry has the right type, and the right content or target. */
  boolean isMetBy(Entry found) throws IOException {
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

  /** What to give the entry that is written in place of this one, or of nothing. */
  Access accessOver(@Nullable Entry old) throws Failure {
    if (old != null && old.status().type() == type) {
      Access access = rights.forSuccessorOf(old);
      return type != Status.Type.LINK
          ? access
          : access
              .withOwner(access.owner().orElse(old.status().owner()))
              .withGroup(access.group().orElse(old.status().group()));
    }
    if (source == null || type == Status.Type.LINK || !rights.copiesModes()) {
      return rights.forNew(type, type == Status.Type.FOLDER ? 0777 : 0666);
    }
    // As with cp, a new copy is no more readable than its source.
    int usual = source.status().mode() & 0777;
    Access access = rights.forNew(type, usual);
    return access.withMode(access.mode().orElse(usual & ~rights.umask()));
  }
}
