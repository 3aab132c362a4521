package dev.tend.engine.undo;

import dev.tend.engine.spi.GraphScope;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** Recognises a graph that the ledger knows under another path, because of a symbolic link. */
public final class LinkedScopes {
  private LinkedScopes() {}

  /** The stored scope of the same name whose source is the same file now. */
  public static Optional<GraphScope> ofSameFile(GraphScope scope, Collection<GraphScope> stored) {
    return find(scope, stored, false);
  }

  /**
   * The stored scope of the same name whose source would be this file, if a symbolic link in its
   * path named a sibling of its present target. That is how releases are swapped.
   */
  public static Optional<GraphScope> afterSwap(GraphScope scope, Collection<GraphScope> stored) {
    return find(scope, stored, true);
  }

  private static Optional<GraphScope> find(
      GraphScope scope, Collection<GraphScope> stored, boolean swapped) {
    for (GraphScope other : stored.contains(scope) ? List.<GraphScope>of() : stored) {
      try {
        if (other.graph().equals(scope.graph())
            && other.source().startsWith("/")
            && scope.source().startsWith("/")) {
          Path file = Path.of(scope.source()).toRealPath();
          Path known = Path.of(other.source());
          if (swapped ? isReachedBySwap(file, known) : file.equals(known.toRealPath())) {
            return Optional.of(other);
          }
        }
      } catch (IOException | InvalidPathException _) {
        // A source need not be a file, and the file may be gone.
      }
    }
    return Optional.empty();
  }

  private static boolean isReachedBySwap(Path file, Path known) throws IOException {
    for (Path link = known; link != null; link = link.getParent()) {
      Path releases = Files.isSymbolicLink(link) ? link.toRealPath().getParent() : null;
      if (releases != null && releases.getNameCount() > 0 && file.startsWith(releases)) {
        Path release = releases.resolve(releases.relativize(file).getName(0));
        if (release.resolve(link.relativize(known)).equals(file)) {
          return true;
        }
      }
    }
    return false;
  }
}
