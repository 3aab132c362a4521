package dev.tend.launcher;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.concurrent.ThreadLocalRandom;

/** A private folder for Felix's own files. Two processes must never share one. */
final class BundleCache {
  private static final long LEAST_ROOM = 8 << 20;

  private final Path folder;

  private BundleCache(Path folder) {
    this.folder = folder;
  }

  /** Prefers memory, so that Tend starts on a machine whose disk is full or read-only. */
  static BundleCache create() throws IOException {
    String temporary = System.getenv().getOrDefault("TMPDIR", "/tmp");
    // Files.createTempDirectory would start SecureRandom. A name that is taken only fails mkdir.
    String name = "tend-" + Long.toUnsignedString(ThreadLocalRandom.current().nextLong(), 36);
    var ownerOnly =
        PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------"));
    for (String parent : new String[] {"/dev/shm", temporary, "/tmp"}) {
      // A folder can still be made on a full tmpfs.
      if (parent.equals("/dev/shm") && new File(parent).getUsableSpace() < LEAST_ROOM) {
        continue;
      }
      try {
        return new BundleCache(Files.createDirectory(Path.of(parent, name), ownerOnly));
      } catch (IOException _) {
        // The next may do.
      }
    }
    throw new IOException("no temporary folder can be written; set TMPDIR to one that can");
  }

  Path folder() {
    return folder;
  }

  void delete() {
    delete(folder.toFile());
  }

  private static void delete(File file) {
    File[] children = file.listFiles();
    for (File child : children == null ? new File[0] : children) {
      delete(child);
    }
    var _ = file.delete();
  }
}
