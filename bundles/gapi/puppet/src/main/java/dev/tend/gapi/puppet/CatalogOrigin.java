package dev.tend.gapi.puppet;

import dev.tend.api.graph.Place;
import java.io.File;
import java.nio.file.Path;
import java.util.Locale;

/** Where the catalog comes from. */
sealed interface CatalogOrigin {
  /** A file or a folder of manifests. */
  record Manifest(Path path) implements CatalogOrigin {}

  /** Puppet code. */
  record Code(String text) implements CatalogOrigin {}

  /** A catalog that was saved as JSON. */
  record Saved(Path path) implements CatalogOrigin {}

  /** The Puppet server. */
  record Agent() implements CatalogOrigin {}

  /** A word that cannot be code counts as a path, so that a mistyped path is never compiled. */
  static CatalogOrigin of(String word) {
    if (word.equals("agent")) {
      return new Agent();
    }
    String lower = word.toLowerCase(Locale.ROOT);
    boolean isPath =
        lower.endsWith(".pp")
            || lower.endsWith(".json")
            || word.chars().noneMatch(c -> Character.isWhitespace(c) || c == '{' || c == '(')
            || new File(word).exists();
    if (!isPath || word.contains("\0")) {
      return new Code(word);
    }
    return lower.endsWith(".json") ? new Saved(Path.of(word)) : new Manifest(Path.of(word));
  }

  default Place place() {
    return Place.of(
        switch (this) {
          case Manifest(Path path) -> path.toString();
          case Saved(Path path) -> path.toString();
          case Code _ -> "(inline code)";
          case Agent _ -> "(the Puppet server)";
        });
  }
}
