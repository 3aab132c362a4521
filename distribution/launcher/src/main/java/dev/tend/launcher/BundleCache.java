package dev.tend.launcher;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;

/** A private folder for Felix's own files. Two processes must never share one. */
record BundleCache(Path folder) {
  private static final long MIN_FREE_BYTES = 8 << 20;
  private static final Path SELF = Path.of("/proc/self");
  private static final Path HOSTNAME = Path.of("/proc/sys/kernel/hostname");
  private static final int STICKY = 01000;
  private static final int OTHERS_WRITE = 022;

  /**
   * Unless TMPDIR is set it prefers memory, so that Tend starts on a machine whose disk is full or
   * read-only.
   */
  static BundleCache create() throws IOException {
    // A process id means something only in its own namespace, and TMPDIR may be on NFS.
    String host = Integer.toHexString(Arrays.hashCode(Files.readAllBytes(HOSTNAME)));
    Object namespace = Files.getAttribute(SELF.resolve("ns/pid"), "unix:ino");
    String namePrefix = "tend-" + host + "." + namespace + "-";
    // Files.createTempDirectory would start SecureRandom. A name that is already taken is safe:
    // mkdir fails.
    String random = Long.toUnsignedString(ThreadLocalRandom.current().nextLong(), 36);
    String name = namePrefix + Files.readSymbolicLink(SELF) + "-" + random;
    var ownerOnly =
        PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------"));
    for (String parent : new String[] {chosenParent(), "/dev/shm", "/tmp"}) {
      // A folder can still be made on a full tmpfs.
      if (parent.isEmpty()
          || (!parent.equals("/tmp") && new File(parent).getUsableSpace() < MIN_FREE_BYTES)) {
        continue;
      }
      try {
        Path folder = Path.of(parent, name).toAbsolutePath();
        BundleCache cache = new BundleCache(Files.createDirectory(folder, ownerOnly));
        cache.deleteAbandonedCaches(namePrefix);
        return cache;
      } catch (IOException _) {
        // The next candidate may be writable.
      }
    }
    throw new IOException("no temporary folder can be written; set TMPDIR to one that can");
  }

  /** TMPDIR, unless another user could swap the code that is kept there, as after sudo -E. */
  private static String chosenParent() {
    String chosen = System.getenv().getOrDefault("TMPDIR", "");
    if (chosen.isEmpty()) {
      return "";
    }
    try {
      Path parent = Path.of(chosen).toRealPath();
      Object self = Files.getAttribute(SELF, "unix:uid");
      for (Path above = parent; above != null; above = above.getParent()) {
        Object owner = Files.getAttribute(above, "unix:uid");
        int mode = (Integer) Files.getAttribute(above, "unix:mode");
        if (!(owner.equals(self) || owner.equals(0))
            || ((mode & OTHERS_WRITE) != 0 && (mode & STICKY) == 0)) {
          return "";
        }
      }
      return parent.toString();
    } catch (IOException missing) {
      return "";
    }
  }

  /** A Tend that is killed cannot delete its own cache, so the next one does. */
  private void deleteAbandonedCaches(String namePrefix) {
    String[] names = folder.resolveSibling(".").toFile().list();
    for (String name : names == null ? new String[0] : names) {
      int end = name.indexOf('-', namePrefix.length());
      if (name.startsWith(namePrefix)
          && end > 0
          && !new File("/proc", name.substring(namePrefix.length(), end)).exists()
          && isFolderOfThisUser(folder.resolveSibling(name))) {
        delete(folder.resolveSibling(name).toFile());
      }
    }
  }

  private boolean isFolderOfThisUser(Path other) {
    try {
      return Files.readAttributes(other, "unix:uid,mode", LinkOption.NOFOLLOW_LINKS)
          .equals(Files.readAttributes(folder, "unix:uid,mode"));
    } catch (IOException gone) {
      return false;
    }
  }

  void delete() {
    delete(folder.toFile());
  }

  private static void delete(File file) {
    File[] children = Files.isSymbolicLink(file.toPath()) ? null : file.listFiles();
    for (File child : children == null ? new File[0] : children) {
      delete(child);
    }
    var _ = file.delete();
  }
}
