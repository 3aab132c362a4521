package dev.tend.resource.pkg;

import dev.tend.api.Failure;
import dev.tend.api.Signal;
import dev.tend.api.kind.Watches;
import dev.tend.api.machine.PathWatches;
import dev.tend.resource.pkg.tool.PackageIndex;
import dev.tend.resource.pkg.tool.WantedState;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Wakes a package's resource when the database or the index changes. A failed change writes to
 * those too, so passing on every event would repeat that change for ever.
 */
final class PackageWatch implements Signal {
  private final PkgSpec want;
  private final ToolCoordinator coordinator;
  private final Signal resource;
  private final AtomicBoolean scheduled = new AtomicBoolean();
  private volatile String lastStamp = "";

  private PackageWatch(PkgSpec want, ToolCoordinator coordinator, Signal resource) {
    this.want = want;
    this.coordinator = coordinator;
    this.resource = resource;
  }

  static void register(PkgSpec want, ToolCoordinator coordinator, Watches watches)
      throws IOException, InterruptedException {
    PackageWatch watch = new PackageWatch(want, coordinator, watches.signal());
    Map<Path, PathWatches.Scope> places = new HashMap<>();
    coordinator.tool().database().forEach(file -> places.put(file, PathWatches.Scope.ENTRY));
    if (watch.followsIndex()) {
      places.putAll(coordinator.tool().index().watchedPaths());
      watches.every(PackageIndex.checkInterval(want.maxAge()));
    }
    for (Map.Entry<Path, PathWatches.Scope> place : places.entrySet()) {
      watches.add(watches.machine().pathWatches().watch(place.getKey(), place.getValue(), watch));
    }
  }

  private boolean followsIndex() {
    return want.state().goal() == WantedState.Goal.NEWEST;
  }

  @Override
  public void changed() {
    if (scheduled.compareAndSet(false, true)) {
      Thread.startVirtualThread(this::wakeIfChanged);
    }
  }

  private void wakeIfChanged() {
    try {
      if (coordinator.exclusively(this::hasRelevantChange)) {
        resource.changed();
      }
    } catch (IOException | InterruptedException _) {
      // The check will get the same error, and report it.
      resource.changed();
    }
  }

  private boolean hasRelevantChange() throws IOException, InterruptedException {
    scheduled.set(false);
    String before = lastStamp;
    lastStamp = followsIndex() ? coordinator.stamps() : coordinator.tool().databaseStamp();
    return !lastStamp.equals(before) && !coordinator.wouldFailAgain(want.package_());
  }

  @Override
  public void lost() {
    resource.lost();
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
