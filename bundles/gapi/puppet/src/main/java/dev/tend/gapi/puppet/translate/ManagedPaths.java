package dev.tend.gapi.puppet.translate;

import dev.tend.kit.json.JsonObject;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** What a catalog does to the file system, as far as that can be told before it is applied. */
final class ManagedPaths {
  /** The types that write to no path but their own. */
  private static final Set<String> CONFINED_TYPES =
      Set.of(
          "File", "Concat_file", "Concat_fragment", "Notify", "Anchor", "Schedule", "Filebucket");

  private final NavigableMap<String, CatalogItem> owners = new TreeMap<>();
  private final Set<String> shared = new HashSet<>();
  private boolean writesAnywhere;

  ManagedPaths(PuppetCatalog catalog) {
    for (CatalogItem item : catalog.items()) {
      writesAnywhere |= !item.isContainer() && !CONFINED_TYPES.contains(item.type());
      String path = item.path().orElse(null);
      if (path != null && owners.putIfAbsent(path, item) != null) {
        shared.add(path);
      }
    }
  }

  Optional<CatalogItem> ownerOf(Path path) {
    return Optional.ofNullable(owners.get(path.toString()));
  }

  boolean isShared(String path) {
    return shared.contains(path);
  }

  boolean hasAnyBelow(String path) {
    String next = owners.ceilingKey(path + "/");
    return next != null && next.startsWith(path + "/");
  }

  /** Whether a File deletes whatever another resource puts at the path. */
  boolean removes(Path path) {
    boolean declared = false;
    for (Path at = path; at != null; at = at.getParent()) {
      JsonObject parameters = ownerOf(at).map(CatalogItem::parameters).orElse(null);
      if (parameters != null) {
        boolean purges = !at.equals(path) && parameters.has("purge") && parameters.has("recurse");
        if (parameters.text("ensure").equals("absent") || (purges && !declared)) {
          return true;
        }
        declared = true;
      }
    }
    return false;
  }

  /** Whether applying the catalog may change what is at the path. */
  boolean mayChange(Path path) {
    if (writesAnywhere || isReached(path)) {
      return true;
    }
    // A resource may name the same file by its real path.
    for (Path at = path; at != null; at = at.getParent()) {
      try {
        return isReached(at.toRealPath().resolve(at.relativize(path)));
      } catch (IOException _) {
        // It does not exist yet, so the folder above it is resolved instead.
      }
    }
    return false;
  }

  private boolean isReached(Path path) {
    for (Path at = path.getParent(); at != null; at = at.getParent()) {
      if (ownerOf(at).filter(ManagedPaths::reachesBelow).isPresent()) {
        return true;
      }
    }
    return ownerOf(path).isPresent();
  }

  private static boolean reachesBelow(CatalogItem item) {
    JsonObject parameters = item.parameters();
    return !parameters.text("ensure").equals("directory")
        || (parameters.has("recurse") && (parameters.has("source") || parameters.has("purge")));
  }
}
