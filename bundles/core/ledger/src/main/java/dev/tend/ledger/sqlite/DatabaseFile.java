package dev.tend.ledger.sqlite;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * Creates and recognises the file of a database, without SQLite. SQLite takes an empty file for a
 * new database, but a file made here is never empty, so an empty one has lost its content.
 */
final class DatabaseFile {
  private static final byte[] MAGIC = "SQLite format 3\0".getBytes(StandardCharsets.US_ASCII);
  private static final int PAGE = 4096;
  private static final int SMALLEST_PAGE = 512;

  private DatabaseFile() {}

  /** Makes an empty database in one step, unless the file is there. Only its owner can read it. */
  static synchronized void createIfMissing(Path file) throws IOException {
    if (Files.exists(file)) {
      return;
    }
    Files.createDirectories(Objects.requireNonNull(file.getParent()), permissions("rwx------"));
    Path draft = withSuffix(file, ".new");
    // SQLite gives its side files the mode of this one. Our lock on byte 0 does not clash with its
    // own locks, which lie far beyond.
    try (FileChannel channel =
            FileChannel.open(draft, Set.of(CREATE, WRITE), permissions("rw-------"));
        FileLock _ = channel.lock(0, 1, false)) {
      if (Files.exists(file)) {
        Files.deleteIfExists(draft);
        return;
      }
      // SQLite would replay the log of a database that has been moved away into this one.
      Files.deleteIfExists(withSuffix(file, "-wal"));
      Files.deleteIfExists(withSuffix(file, "-shm"));
      for (ByteBuffer page = emptyDatabase(); page.hasRemaining(); ) {
        channel.write(page);
      }
      channel.force(true);
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    }
  }

  /** The one page of a database in WAL mode with no tables, after sqlite.org/fileformat.html. */
  private static ByteBuffer emptyDatabase() {
    ByteBuffer page = ByteBuffer.allocate(PAGE).put(0, MAGIC).putShort(16, (short) PAGE);
    // The versions that mean WAL, no reserved bytes, and the three fixed payload fractions.
    page.put(18, new byte[] {2, 2, 0, 64, 32, 32});
    // The number of pages, then the schema table: a leaf whose cells would start at the page's end.
    return page.putInt(28, 1).put(100, (byte) 0x0d).putShort(105, (short) PAGE);
  }

  static boolean isCutShort(Path file) throws IOException {
    return Files.size(file) < SMALLEST_PAGE;
  }

  /** Closing a descriptor drops the process's locks on the file, so no connection may be open. */
  static boolean hasHeader(Path file) throws IOException {
    try (InputStream in = new FileInputStream(file.toFile())) {
      return Arrays.equals(in.readNBytes(MAGIC.length), MAGIC);
    }
  }

  /** Renames the file and its log, in place of any that were set aside before. */
  static Path setAside(Path file) throws IOException {
    Path aside = withSuffix(file, ".damaged");
    Files.deleteIfExists(withSuffix(aside, "-wal"));
    for (String suffix : List.of("", "-wal")) {
      if (Files.exists(withSuffix(file, suffix))) {
        Files.move(
            withSuffix(file, suffix), withSuffix(aside, suffix), StandardCopyOption.ATOMIC_MOVE);
      }
    }
    return aside;
  }

  private static Path withSuffix(Path file, String suffix) {
    return file.resolveSibling(file.getFileName() + suffix);
  }

  private static FileAttribute<?> permissions(String text) {
    return PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(text));
  }
}
