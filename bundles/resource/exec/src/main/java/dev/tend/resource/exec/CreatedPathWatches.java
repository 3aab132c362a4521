package dev.tend.resource.exec;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.tend.api.Failure;
import dev.tend.api.Signal;
import dev.tend.api.Subscription;
import dev.tend.api.kind.Watches;
import dev.tend.api.machine.PathWatches.Scope;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;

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

  private final Map<GuardPath, List<DeletionSignal>> signals = new HashMap<>();

  Subscription watch(GuardPath path, Watches watches) throws IOException {
    DeletionSignal signal = new DeletionSignal(path, watches.signal());
    Subscription watch = watches.machine().pathWatches().watch(path.path(), Scope.ENTRY, signal);
    add(path, signal);
    return () -> {
      watch.close();
      remove(path, signal);
    };
  }

  /**
   * Returns whether the path exists. If it does, its deletion will wake the resources that watch
   * it.
   */
  boolean armIfExists(GuardPath path) {
    boolean exists = path.exists();
    if (exists) {
      signalsOf(path).forEach(DeletionSignal::arm);
    }
    return exists;
  }

  private synchronized void add(GuardPath path, DeletionSignal signal) {
    signals.computeIfAbsent(path, _ -> new ArrayList<>()).add(signal);
  }

  private synchronized void remove(GuardPath path, DeletionSignal signal) {
    signals.computeIfPresent(path, (_, all) -> all.remove(signal) && all.isEmpty() ? null : all);
  }

  private synchronized List<DeletionSignal> signalsOf(GuardPath path) {
    return List.copyOf(signals.getOrDefault(path, List.of()));
  }

  private static final class DeletionSignal implements Signal {
    private final GuardPath path;
    private final Signal resource;
    private final AtomicBoolean armed = new AtomicBoolean();

    DeletionSignal(GuardPath path, Signal resource) {
      this.path = path;
      this.resource = resource;
    }

    void arm() {
      armed.set(true);
      changed(); // The path may have gone since it was seen.
    }

    @Override
    public void changed() {
      if (armed.get() && !path.exists() && armed.getAndSet(false)) {
        resource.changed();
      }
    }

    @Override
    public void lost() {
      changed();
    }

    @Override
    public void degraded(String reason) {
      resource.degraded(reason);
    }

    @Override
    public void failed(Failure failure) {
      resource.failed(failure);
    }
  }
}
