package dev.tend.service.age;

import dev.tend.api.Failure;
import dev.tend.kit.disk.FileTrees;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A private folder on a file system that lives in memory. Closing it deletes all that it holds. */
record MemoryFolder(Path path) implements AutoCloseable {
  private static final String START = "tend-secret-";
  private static final Pattern NAME = Pattern.compile(START + "(\\d{1,9})-\\d+");
  private static final int STICKY = 01000;

  static List<Path> candidates(Map<String, String> environment) {
    return Stream.of(
            environment.getOrDefault("XDG_RUNTIME_DIR", ""),
            environment.getOrDefault("TMPDIR", ""),
            "/dev/shm",
            "/run",
            "/tmp")
        .filter(folder -> folder.startsWith("/"))
        .map(Path::of)
        .toList();
  }

  /** Makes it in the first of the folders that will do. */
  static MemoryFolder create(List<Path> candidates) throws Failure {
    for (Path parent : candidates) {
      try {
        if (isInMemory(parent) && isSafeFromOthers(parent)) {
          deleteAbandoned(parent);
          // A temporary folder has mode 0700.
          return new MemoryFolder(
              Files.createTempDirectory(parent, START + ProcessHandle.current().pid() + "-"));
        }
      } catch (IOException _) {
        // It is missing, or cannot be written, and the next may do.
      }
    }
    throw new Failure(
        "there is no folder in memory for the clear text; set XDG_RUNTIME_DIR to one on a tmpfs,"
            + " or pipe the new secret into tend secret encrypt");
  }

  private static boolean isInMemory(Path folder) throws IOException {
    return List.of("tmpfs", "ramfs").contains(Files.getFileStore(folder).type());
  }

  /** Whether no other user could put a folder of their own in the place of this one. */
  private static boolean isSafeFromOthers(Path parent) throws Failure {
    int mode = SmallFiles.mode(parent);
    return List.of(0, SmallFiles.thisUser()).contains(SmallFiles.owner(parent))
        && ((mode & 0022) == 0 || (mode & STICKY) != 0);
  }

  /** A process that was killed outright could not delete its own. */
  private static void deleteAbandoned(Path parent) throws IOException {
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(parent, START + "*")) {
      for (Path entry : entries) {
        Matcher name = NAME.matcher(entry.getFileName().toString());
        if (name.matches()
            && Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS)
            && SmallFiles.owner(entry) == SmallFiles.thisUser()
            && ProcessHandle.of(Long.parseLong(name.group(1))).isEmpty()) {
          FileTrees.delete(entry);
        }
      }
    }
  }

  @Override
  public void close() throws Failure {
    try {
      FileTrees.delete(path);
    } catch (IOException e) {
      throw new Failure(
          "cannot delete " + path + ": " + Failure.reasonOf(e) + "; it holds a secret, so do that");
    }
  }
}
