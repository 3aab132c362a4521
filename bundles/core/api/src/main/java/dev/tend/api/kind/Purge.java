package dev.tend.api.kind;

import java.nio.file.Path;
import java.util.Optional;

/**
 * Where a resource deletes things that the graph does not name. Give it to {@link Uids#purges}, and
 * ask {@link Context#whenToDelete} about each thing.
 *
 * @param within a folder, or with an empty key a whole scheme
 */
public record Purge(Uid within, Reach reach) {
  /** What may be deleted. */
  public enum Reach {
    /** What is directly in the folder, except folders; or the things of the scheme. */
    FILES,
    /** Anything below the folder. */
    TREE,
    /** Anything below the folder that a source lacks. See {@link Context#sourceHolds}. */
    MIRROR
  }

  public static Purge of(Path folder, Reach reach) {
    return new Purge(Uid.path(folder), reach);
  }

  /** For things that are not paths, such as all accounts. */
  public static Purge ofScheme(String scheme) {
    return new Purge(new Uid(scheme, ""), Reach.FILES);
  }

  /**
   * Why nothing may be deleted at or below a path that is written so, if there is a reason. A blank
   * variable leaves an empty part, and the path then names the folder above the one that was meant.
   */
  public static Optional<String> objectionTo(String path) {
    String parts = path + "/";
    String flaw =
        path.contains("//")
            ? "an empty"
            : parts.contains("/./") ? "a \".\"" : parts.contains("/../") ? "a \"..\"" : null;
    if (flaw == null) {
      return Optional.empty();
    }
    return Optional.of(
        "\"%s\" has %s part, and nothing is deleted through such a path; look for a blank variable, or write the path plainly"
            .formatted(path, flaw));
  }
}
