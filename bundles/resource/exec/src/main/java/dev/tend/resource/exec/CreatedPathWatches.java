package dev.tend.resource.exec;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.tend.api.Signal;
import dev.tend.api.Subscription;
import dev.tend.api.kind.Watches;
import dev.tend.api.machine.PathWatches.Scope;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/**
 * Watches the paths that {@code creates} names. A plain watch would loop: a command that makes its
 * file, fails and removes it again would wake itself. So an exec is woken only by the loss of a
 * path that was there at a check or after its command.
 */
final class CreatedPathWatches {
  /** A path that keeps a command from running while it exists. */
  record GuardPath(Path path, boolean followsLinks) {
    boolean exists() {
      return followsLinks ? Files.exists(path) : Files.exists(path, NOFOLLOW_LINKS);
    }
  }

  private record DeletionWatch(GuardPath path, Signal resource, AtomicBoolean armed) {
    void wakeIfDeleted() {
      if (armed.get() && !path.exists() && armed.getAndSet(false)) {
        resource.changed();
      }
    }
  }

  private final Map<GuardPath, List<DeletionWatch>> byPath = new ConcurrentHashMap<>();

  Subscription watch(GuardPath path, Watches watches) throws IOException {
    DeletionWatch watch = new DeletionWatch(path, watches.signal(), new AtomicBoolean());
    Signal signal = Signal.filtered(watches.signal(), watch::wakeIfDeleted);
    Subscription events = watches.machine().pathWatches().watch(path.path(), Scope.ENTRY, signal);
    byPath.merge(
        path, List.of(watch), (all, _) -> Stream.concat(all.stream(), Stream.of(watch)).toList());
    return () -> {
      events.close();
      byPath.computeIfPresent(
          path,
          (_, all) -> {
            List<DeletionWatch> others = all.stream().filter(it -> !it.equals(watch)).toList();
            return others.isEmpty() ? null : others;
          });
    };
  }

  /** Returns whether the path exists. If it does, its deletion will wake those that watch it. */
  boolean armIfExists(GuardPath path) {
    if (!path.exists()) {
      return false;
    }
    for (DeletionWatch watch : byPath.getOrDefault(path, List.of())) {
      watch.armed.set(true);
      watch.wakeIfDeleted(); // The path may have gone since it was seen.
    }
    return true;
  }
}
