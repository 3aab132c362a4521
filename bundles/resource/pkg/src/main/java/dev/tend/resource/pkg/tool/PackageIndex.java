package dev.tend.resource.pkg.tool;

import dev.tend.api.Log;
import dev.tend.api.machine.PathWatches;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/** A tool's local copy of what its sources offer. The defaults suit a self-renewing index. */
public interface PackageIndex {
  /** How often {@code run} checks the age of the index, given {@code max_index_age}. */
  static Duration checkInterval(Duration maxAge) {
    Duration hour = Duration.ofHours(1);
    return maxAge.compareTo(hour) < 0 ? maxAge : hour;
  }

  /** Whether the sources have changed since it was updated. */
  default boolean isBehindSources() throws IOException {
    return false;
  }

  /** After a failed update, the index counts as too old once {@link #checkInterval} has passed. */
  default boolean isOlderThan(Duration age) throws IOException {
    return false;
  }

  /** The error of the latest update, if Tend ran that update and it failed. */
  default Optional<String> lastFailure() throws IOException {
    return Optional.empty();
  }

  void update(Log log) throws IOException, InterruptedException;

  /** What to watch for changes to the versions on offer. */
  Map<Path, PathWatches.Scope> watchedPaths();

  /** Text that changes whenever the versions on offer may have. */
  String stamp() throws IOException;
}
