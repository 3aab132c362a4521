package dev.tend.engine.purge;

import dev.tend.api.kind.Uid;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Resolves the symbolic links in paths that need not exist. It looks at each path only once. */
final class RealPaths {
  /** Linux follows at most this many links in one path. */
  private static final int MAX_LINKS = 40;

  private final Map<Path, Path> resolved = new HashMap<>();
  private final Map<Uid, Uid> followed = new HashMap<>();
  private final Set<Uid> links = new HashSet<>();

  static boolean isPath(Uid uid) {
    return uid.scheme().equals("path");
  }

  /** The links that have been followed so far, each under its real path. */
  Set<Uid> links() {
    return links;
  }

  /** Follows every link, also one at the end. Other UIDs than paths stay as they are. */
  Uid follow(Uid uid) {
    Uid real = isPath(uid) ? followed.get(uid) : uid;
    if (real == null) {
      try {
        real = follow(Path.of(uid.key()));
      } catch (InvalidPathException notUtf8) {
        real = locate(uid);
      }
      followed.put(uid, real);
    }
    return real;
  }

  Uid follow(Path path) {
    return Uid.path(resolve(path.toAbsolutePath(), 0));
  }

  /** Follows the links among the folders of the path, but not one at its end. */
  Uid locate(Uid uid) {
    Uid folder = uid.parent().orElse(null);
    if (folder == null) {
      return uid;
    }
    String real = follow(folder).key();
    String name = uid.key().substring(uid.key().lastIndexOf('/'));
    return new Uid(uid.scheme(), real.equals("/") ? name : real + name);
  }

  private Path resolve(Path path, int linksPassed) {
    Path folder = path.getParent();
    Path real = folder == null ? path : resolved.get(path);
    if (real != null) {
      return real;
    }
    real =
        resolve(Objects.requireNonNull(folder), linksPassed)
            .resolve(path.getFileName())
            .normalize();
    if (linksPassed < MAX_LINKS && Files.isSymbolicLink(real)) {
      links.add(Uid.path(real));
      try {
        real = resolve(real.resolveSibling(Files.readSymbolicLink(real)), linksPassed + 1);
      } catch (IOException _) {
        // The link has just been removed.
      }
    }
    resolved.put(path, real);
    return real;
  }

  /** False only for a path at which there is surely nothing. */
  static boolean mayExist(Uid uid) {
    try {
      return !isPath(uid) || !Files.notExists(Path.of(uid.key()), LinkOption.NOFOLLOW_LINKS);
    } catch (InvalidPathException notUtf8) {
      return true;
    }
  }

  static boolean isFolder(Uid uid) {
    try {
      return isPath(uid) && Files.isDirectory(Path.of(uid.key()), LinkOption.NOFOLLOW_LINKS);
    } catch (InvalidPathException notUtf8) {
      return false;
    }
  }
}
