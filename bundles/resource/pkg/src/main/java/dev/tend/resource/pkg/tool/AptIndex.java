package dev.tend.resource.pkg.tool;

import dev.tend.api.Failure;
import dev.tend.api.Log;
import dev.tend.api.machine.PathWatches;
import java.io.IOException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** apt's lists of packages: how old they are, and how Tend's last update of them went. */
final class AptIndex implements PackageIndex {
  private static final Path LISTS = Path.of("/var/lib/apt/lists");
  private static final List<Path> SOURCES =
      List.of(Path.of("/etc/apt/sources.list"), Path.of("/etc/apt/sources.list.d"));
  private static final List<Path> PREFERENCES =
      List.of(Path.of("/etc/apt/preferences"), Path.of("/etc/apt/preferences.d"));

  /**
   * An update that Tend has run.
   *
   * @param sources when the sources had last changed as it began
   * @param lists when the lists had last been worked on as it ended
   */
  private record Update(
      FileTime sources, FileTime lists, Instant ended, Optional<String> failure) {}

  private final AptGet aptGet;
  private volatile @Nullable Update last;

  AptIndex(AptGet aptGet) {
    this.aptGet = aptGet;
  }

  @Override
  public boolean isBehindSources() throws IOException {
    Update update = last;
    FileTime sources = sourcesChanged();
    return (update == null || !sources.equals(update.sources()))
        && sources.compareTo(listsChanged()) > 0;
  }

  @Override
  public boolean isOlderThan(Duration age) throws IOException {
    Update update = latestUpdate();
    Instant updated = update == null ? listsChanged().toInstant() : update.ended();
    boolean failed = update != null && update.failure().isPresent();
    return updated.plus(failed ? PackageIndex.checkInterval(age) : age).isBefore(Instant.now());
  }

  @Override
  public Optional<String> lastFailure() throws IOException {
    return Optional.ofNullable(latestUpdate()).flatMap(Update::failure);
  }

  /** Tend's last update, unless another program has made one since. */
  private @Nullable Update latestUpdate() throws IOException {
    Update update = last;
    return update != null && update.lists().equals(listsChanged()) ? update : null;
  }

  @Override
  public void update(Log log) throws IOException, InterruptedException {
    FileTime sources = sourcesChanged();
    try {
      aptGet.update(log);
      last = new Update(sources, listsChanged(), Instant.now(), Optional.empty());
    } catch (Failure failure) {
      last = new Update(sources, listsChanged(), Instant.now(), Optional.of(failure.message()));
      throw failure;
    }
  }

  private static FileTime sourcesChanged() throws IOException {
    return FileStamps.latest(FileStamps.withChildren(SOURCES), "ctime");
  }

  /** The list files carry their servers' times, but every update touches these two folders. */
  private static FileTime listsChanged() throws IOException {
    return FileStamps.latest(List.of(LISTS, LISTS.resolve("partial")), "lastModifiedTime");
  }

  @Override
  public Map<Path, PathWatches.Scope> watchedPaths() {
    return Map.of(LISTS, PathWatches.Scope.CHILDREN, Path.of("/etc/apt"), PathWatches.Scope.TREE);
  }

  @Override
  public String stamp() throws IOException {
    return FileStamps.of(FileStamps.withChildren(List.of(LISTS)))
        + FileStamps.of(FileStamps.withChildren(SOURCES))
        + FileStamps.of(FileStamps.withChildren(PREFERENCES));
  }
}
