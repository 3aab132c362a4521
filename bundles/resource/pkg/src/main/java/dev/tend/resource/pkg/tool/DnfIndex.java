package dev.tend.resource.pkg.tool;

import dev.tend.api.Log;
import dev.tend.api.machine.PathWatches;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** dnf's cache. Any query renews it if it has expired, or if the sources have changed. */
record DnfIndex(DnfProgram dnf) implements PackageIndex {
  private static final Path CACHE_OF_4 = Path.of("/var/cache/dnf");
  private static final Path CACHE_OF_5 = Path.of("/var/cache/libdnf5");
  private static final Path SOURCES = Path.of("/etc/yum.repos.d");

  @Override
  public void update(Log log) throws IOException, InterruptedException {
    dnf.run(List.of("--refresh", "makecache"), log);
  }

  @Override
  public Map<Path, PathWatches.Scope> watchedPaths() {
    return Map.of(
        CACHE_OF_4, PathWatches.Scope.CHILDREN,
        CACHE_OF_5, PathWatches.Scope.TREE,
        SOURCES, PathWatches.Scope.TREE);
  }

  /** Each source has a .solv file: dnf 4 keeps it in the cache itself, and dnf 5 in SOURCE/solv. */
  @Override
  public String stamp() throws IOException {
    List<Path> folders = new ArrayList<>(List.of(CACHE_OF_4));
    FileStamps.withChildren(List.of(CACHE_OF_5)).stream()
        .map(source -> source.resolve("solv"))
        .forEach(folders::add);
    List<Path> indexes =
        FileStamps.withChildren(folders).stream()
            .filter(file -> file.toString().endsWith(".solv"))
            .toList();
    return FileStamps.of(indexes) + FileStamps.of(FileStamps.withChildren(List.of(SOURCES)));
  }
}
