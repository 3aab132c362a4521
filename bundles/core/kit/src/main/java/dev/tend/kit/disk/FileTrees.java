package dev.tend.kit.disk;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** Deletes whole folders. It is not safe in a folder that another user can write to. */
public final class FileTrees {
  private FileTrees() {}

  /** Deletes the path and all below it, without following links. The path need not exist. */
  public static void delete(Path top) throws IOException {
    if (Files.exists(top, LinkOption.NOFOLLOW_LINKS)) {
      try (Stream<Path> tree = Files.walk(top)) {
        for (Path entry : tree.sorted(Comparator.reverseOrder()).toList()) {
          Files.deleteIfExists(entry);
        }
      }
    }
  }
}
