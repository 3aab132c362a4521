package dev.tend.resource.pkg;

import dev.tend.api.Failure;
import dev.tend.api.Signal;
import dev.tend.api.kind.Watches;
import dev.tend.api.machine.PathWatches;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Wakes one package on news. A change that fails writes to the database and the index too, so to
 * pass on every event would repeat it without end.
 */
final class Lookout implements Signal {
  private final PkgSpec want;
  private final PackageSystem system;
  private final Signal resource;
  private final AtomicBoolean due = new AtomicBoolean();
  private volatile String seen = "";

  private Lookout(PkgSpec want, PackageSystem system, Signal resource) {
    this.want = want;
    this.system = system;
    this.resource = resource;
  }

  static void post(PkgSpec want, PackageSystem system, Watches watches)
      throws IOException, InterruptedException {
    Lookout lookout = new Lookout(want, system, watches.signal());
    Map<Path, PathWatches.Scope> places = new HashMap<>();
    system.tool().database().forEach(file -> places.put(file, PathWatches.Scope.ENTRY));
    if (lookout.followsIndex()) {
      places.putAll(system.tool().index().places());
      watches.every(PackageIndex.checkInterval(want.maxAge()));
    }
    for (Map.Entry<Path, PathWatches.Scope> place : places.entrySet()) {
      watches.add(watches.machine().pathWatches().watch(place.getKey(), place.getValue(), lookout));
    }
  }

  private boolean followsIndex() {
    return want.state().goal() == State.Goal.NEWEST;
  }

  @Override
  public void changed() {
    if (due.compareAndSet(false, true)) {
      Thread.startVirtualThread(this::look);
    }
  }

  private void look() {
    try {
      if (system.inTurn(this::hasNews)) {
        resource.changed();
      }
    } catch (IOException | InterruptedException _) {
      // The check meets the same trouble, and reports it.
      resource.changed();
    }
  }

  private boolean hasNews() throws IOException, InterruptedException {
    due.set(false);
    String before = seen;
    seen = followsIndex() ? system.stamps() : system.tool().databaseStamp();
    return !seen.equals(before) && !system.wouldFailAgain(want.packageName());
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
