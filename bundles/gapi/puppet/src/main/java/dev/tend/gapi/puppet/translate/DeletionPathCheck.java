package dev.tend.gapi.puppet.translate;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.kind.Purge;
import java.util.List;
import java.util.Optional;

/**
 * Refuses a resource that deletes through a path with an empty, . or .. part. Puppet would tidy the
 * path up, so that an unset variable in "/srv/${site}/" makes it delete /srv.
 */
final class DeletionPathCheck {
  private static final List<String> YES = List.of("true", "yes");

  private DeletionPathCheck() {}

  static void requirePlain(CatalogItem item) throws InvalidGraphException {
    if (!deletes(item)) {
      return;
    }
    // The compiler derives the path from the title, and drops the slashes at its end.
    for (String path : List.of(item.title(), plain(item, "path"))) {
      Optional<String> objection =
          path.startsWith("/") ? Purge.objectionTo(path) : Optional.empty();
      if (objection.isPresent()) {
        throw new InvalidGraphException(item.place(), item + ": " + objection.get());
      }
    }
  }

  private static boolean deletes(CatalogItem item) {
    String ensure = plain(item, "ensure");
    return item.is("Tidy")
        || (item.is("File")
            && (List.of("absent", "false").contains(ensure)
                || YES.contains(plain(item, "purge"))
                || (YES.contains(plain(item, "force")) && !ensure.equals("directory"))));
  }

  private static String plain(CatalogItem item, String parameter) {
    return item.parameter(parameter).orElse("").toString();
  }
}
