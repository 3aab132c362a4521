package dev.tend.linux.watch;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.tend.api.machine.PathWatches.Scope;
import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Map;
import java.util.Set;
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
        case CHILDREN, TREE -> entry(path, NOFOLLOW_LINKS) + below(path, watch.scope);
      };
    } catch (IOException missing) {
      return nearestFolder(path);
    }
  }

  private static long entry(Path path, LinkOption... links) throws IOException {
    return hash(path, Files.isDirectory(path, links) ? FOLDER : FILE, links);
  }

  /**
   * The creation of a missing entry's folder counts as a change, since the entry can then be made.
   */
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

  private static long below(Path top, Scope scope) throws IOException {
    Sum sum = new Sum(scope);
    Files.walkFileTree(top, Set.of(), scope == Scope.TREE ? Integer.MAX_VALUE : 1, sum);
    return sum.total;
  }

  private static long hash(Path path, String attributes, LinkOption... links) throws IOException {
    Map<String, Object> values = new TreeMap<>(Files.readAttributes(path, attributes, links));
    long hash = path.hashCode();
    for (Object value : values.values()) {
      hash = Long.rotateLeft((hash ^ value.hashCode()) * 0x9E37_79B9_7F4A_7C15L, 29);
    }
    return hash;
  }

  /** Adds, so that the order of a listing does not matter. */
  private static final class Sum extends SimpleFileVisitor<Path> {
    private final Scope scope;
    private long total;

    Sum(Scope scope) {
      this.scope = scope;
    }

    @Override
    public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
      return add(folder, FOLDER) ? FileVisitResult.CONTINUE : FileVisitResult.SKIP_SUBTREE;
    }

    @Override
    public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
      add(file, FILE);
      return FileVisitResult.CONTINUE;
    }

    @Override
    public FileVisitResult visitFileFailed(Path unreadable, IOException e) {
      add(unreadable, FOLDER);
      return FileVisitResult.CONTINUE;
    }

    private boolean add(Path path, String attributes) {
      if (PathWatch.isTemporary(String.valueOf(path.getFileName()))) {
        return false;
      }
      try {
        total += hash(path, scope == Scope.TREE ? attributes : IDENTITY, NOFOLLOW_LINKS);
        return true;
      } catch (IOException gone) {
        return false;
      }
    }
  }
}
