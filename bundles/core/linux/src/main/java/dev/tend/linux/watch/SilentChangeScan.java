package dev.tend.linux.watch;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.tend.api.machine.PathWatches.Scope;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Looks now and then for the changes that inotify does not report: those made through another hard
 * link, through {@code mmap}, or by another machine on a network file system.
 */
final class SilentChangeScan implements Runnable {
  private static final Duration SHORTEST_REST = Duration.ofSeconds(30);

  /** It rests this many times as long as a scan took, so that large trees cost little. */
  private static final int REST_PER_WORK = 500;

  private static final List<String> SHARED_TYPES =
      List.of("nfs", "cifs", "smb", "ceph", "9p", "virtiofs", "fuse", "gfs", "ocfs", "lustre");

  /** What a scan saw, and when the watch had last reported an event. */
  private record Baseline(long fingerprint, long reportedAt) {}

  private final Supplier<List<PathWatch>> watches;
  private Map<PathWatch, Baseline> baselines = Map.of();

  SilentChangeScan(Supplier<List<PathWatch>> watches) {
    this.watches = watches;
  }

  @Override
  public void run() {
    try {
      for (long took = 0; ; ) {
        Thread.sleep(Duration.ofNanos(Math.max(SHORTEST_REST.toNanos(), took * REST_PER_WORK)));
        long began = System.nanoTime();
        scan();
        took = Math.min(System.nanoTime() - began, Duration.ofSeconds(2).toNanos());
      }
    } catch (InterruptedException closing) {
      Thread.currentThread().interrupt();
    }
  }

  synchronized void scan() {
    Map<PathWatch, Baseline> seen = new HashMap<>();
    PendingSignals pending = new PendingSignals();
    for (PathWatch watch : watches.get()) {
      Baseline before = baselines.get(watch);
      long reportedAt = watch.reportedAt;
      long fingerprint = PathFingerprint.of(watch);
      boolean changed =
          (before != null && before.reportedAt == reportedAt)
              ? before.fingerprint != fingerprint
              : hasChangedSince(watch, reportedAt);
      if (!changed || !watch.beingWritten) {
        seen.put(watch, new Baseline(fingerprint, reportedAt));
      }
      if (changed && !watch.beingWritten && watch.reportedAt == reportedAt) {
        pending.silent.add(watch);
      }
    }
    baselines = seen;
    pending.send();
  }

  /** Taking a fingerprint at each event would slow repairs, so the first scan goes by times. */
  private static boolean hasChangedSince(PathWatch watch, long millis) {
    Path path = watch.path;
    LinkOption[] links =
        watch.scope == Scope.INPUT ? new LinkOption[0] : new LinkOption[] {NOFOLLOW_LINKS};
    try {
      if (Files.isRegularFile(path, links)) {
        return isNewer(path, millis, links);
      }
      if (watch.scope == Scope.TREE && Files.isDirectory(path, links)) {
        try (Stream<Path> tree = Files.walk(path)) {
          for (Iterator<Path> all = tree.iterator(); all.hasNext(); ) {
            if (isNewer(all.next(), millis, links)) {
              return true;
            }
          }
          return false;
        }
      }
      // A folder's time moves with every name in it, and inotify misses only other machines' names.
      Path nearest = path;
      while (!Files.exists(nearest, links) && nearest.getParent() != null) {
        nearest = nearest.getParent();
      }
      return isNewer(nearest, millis, links)
          && SHARED_TYPES.stream().anyMatch(Files.getFileStore(nearest).type()::startsWith);
    } catch (IOException | UncheckedIOException goneOrUnreadable) {
      return false;
    }
  }

  private static boolean isNewer(Path path, long millis, LinkOption... links) throws IOException {
    return ((FileTime) Files.getAttribute(path, "unix:ctime", links)).toMillis() > millis;
  }
}
