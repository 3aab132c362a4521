package dev.tend.service.age;

import dev.tend.api.Failure;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Finds encrypted files, and the places where they really lie. */
final class SecretPaths {
  private static final String ENDING = ".age";

  private SecretPaths() {}

  static boolean hasUsualEnding(Path file) {
    return file.toString().endsWith(ENDING);
  }

  /** The name without {@code .age}. By what is left, an editor chooses its syntax. */
  static String stemOf(Path file) {
    String stem = file.getFileName().toString().replaceFirst("\\.age$", "");
    return stem.matches("\\.*") ? "secret" : stem;
  }

  /** Resolves the links in as much of the path as exists. */
  static Path withoutLinks(Path file) throws Failure {
    Path absolute = file.toAbsolutePath();
    try {
      return Files.notExists(absolute, LinkOption.NOFOLLOW_LINKS)
          ? withoutLinks(absolute.resolveSibling("")).resolve(absolute.getFileName()).normalize()
          : absolute.toRealPath();
    } catch (IOException e) {
      throw e instanceof Failure failure ? failure : SmallFiles.cannotRead(file, e);
    }
  }

  /**
   * Each file that is named, and each {@code .age} file below a folder that is, once. No link below
   * a folder is followed, since it may lead to secrets that were not meant.
   */
  static List<Path> findAll(List<Path> paths) throws Failure {
    Map<Path, Path> byRealPath = new TreeMap<>();
    for (Path path : paths) {
      if (Files.isDirectory(path)) {
        addFilesBelow(path, byRealPath);
      } else {
        byRealPath.put(withoutLinks(path), path);
      }
    }
    if (byRealPath.isEmpty()) {
      throw new Failure(
          "there is no .age file below " + withoutLinks(paths.getFirst()) + "; name their folder");
    }
    return List.copyOf(byRealPath.values());
  }

  private static void addFilesBelow(Path folder, Map<Path, Path> byRealPath) throws Failure {
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder)) {
      for (Path entry : entries) {
        if (Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS) && !entry.endsWith(".git")) {
          addFilesBelow(entry, byRealPath);
        } else if (hasUsualEnding(entry) && Files.isRegularFile(entry, LinkOption.NOFOLLOW_LINKS)) {
          byRealPath.put(withoutLinks(entry), entry);
        }
      }
    } catch (IOException e) {
      throw e instanceof Failure failure ? failure : SmallFiles.cannotRead(folder, e);
    }
  }
}
