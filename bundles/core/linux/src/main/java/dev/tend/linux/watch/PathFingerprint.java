package dev.tend.linux.watch;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.tend.api.machine.PathWatches.Scope;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;

/** Sums up what a watch covers in one number, for polling to compare. */
final class PathFingerprint {
  private static final String IDENTITY = "unix:dev,ino";

  /** A folder's size and times follow its children, so they are left out. */
  private static final String FOLDER = IDENTITY + ",mode,uid,gid";

  private static final String FILE = FOLDER + ",size,lastModifiedTime,ctime";

  private PathFingerprint() {}

  static long of(PathWatch watch) {
    Path path = watch.path;
    try {
      return switch (watch.scope) {
        case ENTRY -> entry(path, NOFOLLOW_LINKS);
        case INPUT -> entry(path);
        case CHILDREN, TREE ->
            entry(path, NOFOLLOW_LINKS)
                + (Files.isDirectory(path, NOFOLLOW_LINKS) ? below(path, watch.scope) : 0);
      };
    } catch (IOException missing) {
      return nearestFolder(path);
    }
  }

  private static long entry(Path path, LinkOption... links) throws IOException {
    return hash(path, Files.isDirectory(path, links) ? FOLDER : FILE, links);
  }

  /** The creation of a missing entry's folder is a change, since the entry can then be made. */
  private static long nearestFolder(Path path) {
    for (Path folder = path.getParent(); folder != null; folder = folder.getParent()) {
      try {
        return hash(folder, FOLDER);
      } catch (IOException missingToo) {
        // Try the one above.
      }
    }
    return 0;
  }

  /** Adds, so that the order of a listing does not matter. */
  private static long below(Path folder, Scope scope) {
    long sum = 0;
    try (DirectoryStream<Path> children = Files.newDirectoryStream(folder)) {
      for (Path child : children) {
        sum += PathWatch.isTemporary(child.getFileName().toString()) ? 0 : child(child, scope);
      }
    } catch (IOException | DirectoryIteratorException _) {
      // The folder has just been removed, or Tend may not read it.
    }
    return sum;
  }

  private static long child(Path path, Scope scope) {
    try {
      if (scope == Scope.TREE && Files.isDirectory(path, NOFOLLOW_LINKS)) {
        return hash(path, FOLDER, NOFOLLOW_LINKS) + below(path, scope);
      }
      return hash(path, scope == Scope.TREE ? FILE : IDENTITY, NOFOLLOW_LINKS);
    } catch (IOException gone) {
      return 0;
    }
  }

  private static long hash(Path path, String attributes, LinkOption... links) throws IOException {
    Map<String, Object> values = new TreeMap<>(Files.readAttributes(path, attributes, links));
    long hash = path.hashCode();
    for (Object value : values.values()) {
      hash = Long.rotateLeft((hash ^ value.hashCode()) * 0x9E37_79B9_7F4A_7C15L, 29);
    }
    return hash;
  }
}
