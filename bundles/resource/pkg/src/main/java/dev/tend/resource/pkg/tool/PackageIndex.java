package dev.tend.resource.pkg.tool;

import dev.tend.api.Log;
import dev.tend.api.machine.PathWatches;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/** A tool's local copy of what its sources offer. The defaults suit one that renews it itself. */
public interface PackageIndex {
  /** How often a running Tend looks at the index of a package that allows it this age. */
  static Duration checkInterval(Duration maxAge) {
    Duration hour = Duration.ofHours(1);
    return maxAge.compareTo(hour) < 0 ? maxAge : hour;
  }

  /** Whether the sources have changed since it was updated. */
  default boolean isBehindSources() throws IOException {
    return false;
  }

  /** After an update that failed, it is too old once the {@link #checkInterval} is over. */
  default boolean isOlderThan(Duration age) throws IOException {
    return false;
  }

  /** Why the latest update failed, if Tend made it and it did. */
  default Optional<String> lastFailure() throws IOException {
    return Optional.empty();
  }

  void update(Log log) throws IOException, InterruptedException;

  /** What to watch for changes to the versions on offer. */
  Map<Path, PathWatches.Scope> watchedPaths();

  /** Text that differs once those may have changed. */
  String stamp() throws IOException;
}
