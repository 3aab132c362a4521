package dev.tend.service.systemd;

import static dev.tend.service.systemd.SystemdDaemon.SYSTEMD;

import dev.tend.api.Failure;
import dev.tend.api.kind.Context;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;

/** Finds the status of units, and has systemd read their files again when they have changed. */
public final class UnitLoader {
  /** As long as systemd gives a service to start or stop, by default. */
  private static final Duration TRANSITION_TIMEOUT = Duration.ofSeconds(90);

  private final BusChannel connection;
  private final SignalDispatcher signals;
  private final UnitFileChanges fileChanges;
  private final ReentrantLock reloading = new ReentrantLock();
  private final AtomicLong reloadsBegun = new AtomicLong();
  private final AtomicLong editsBegun = new AtomicLong();
  private final AtomicLong editsEnded = new AtomicLong();
  private volatile long lastGoodReload;

  UnitLoader(Bus bus, BusChannel connection, SignalDispatcher signals) {
    this.connection = connection;
    this.signals = signals;
    fileChanges = new UnitFileChanges(bus);
  }

  /** The status now. A unit that does not exist has one too: see {@link UnitStatus#isMissing}. */
  public UnitStatus find(UnitName name) throws Failure, InterruptedException {
    long ended = editsEnded.get();
    BusCall call = BusCall.properties(SYSTEMD, name.objectPath(), "org.freedesktop.systemd1.Unit");
    Map<?, ?> properties = connection.call(call).requireSuccess(SYSTEMD).map();
    UnitStatus unit = new UnitStatus(name, properties, false);
    if (!unit.id().equals(name) && signals.addAlias(name, unit.id())) {
      // Until now, signals under the real name did not reach the watchers of the alias.
      return find(name);
    }
    // Between enabling any unit and the reload, newer versions call every unit outdated.
    boolean flagged = unit.flagProperty("NeedDaemonReload") && editsBegun.get() == ended;
    return new UnitStatus(name, properties, flagged || fileChanges.hasUnreadFile(unit));
  }

  /** Like {@link #find}, but waits up to 90 s for a start or stop to end, except in a plan. */
  public UnitStatus findWhenIdle(UnitName name, Context context)
      throws Failure, InterruptedException {
    UnitStatus unit = find(name);
    if (!unit.isBusy() || context.planning().isPresent()) {
      return unit;
    }
    Semaphore wakeUps = new Semaphore(0);
    long start = System.nanoTime();
    try (var _ = signals.watch(name.objectPath(), wakeUps::release, wakeUps::release)) {
      unit = find(name);
      while (unit.isBusy() && System.nanoTime() - start < TRANSITION_TIMEOUT.toNanos()) {
        var _ = wakeUps.tryAcquire(1, TimeUnit.SECONDS);
        wakeUps.drainPermits();
        unit = find(name);
      }
      return unit;
    }
  }

  /** Whether the unit's files have changed since it was started. */
  public boolean changedSinceStart(UnitStatus unit) {
    return unit.isOutdated() || hasFilesNewerThanStart(unit);
  }

  /** Ignores systemd's own flag, which a drop-in with a date in the future sets for good. */
  boolean hasFilesNewerThanStart(UnitStatus unit) {
    return fileChanges.changedSinceStart(unit);
  }

  /** Reloads if the unit was outdated and still is, so that one reload serves many units. */
  public void reloadIfOutdated(UnitStatus unit) throws Failure, InterruptedException {
    if (!needsReload(unit)) {
      return;
    }
    reloading.lockInterruptibly();
    try {
      if (needsReload(find(unit.name()))) {
        reload();
      }
    } finally {
      reloading.unlock();
    }
  }

  private static boolean needsReload(UnitStatus unit) {
    return unit.isOutdated() || unit.flagProperty("NeedDaemonReload");
  }

  /** Returns after a reload that began after this call. Those who wait together share one. */
  public void reload() throws Failure, InterruptedException {
    long before = reloadsBegun.get();
    reloading.lockInterruptibly();
    try {
      if (lastGoodReload <= before) {
        long number = reloadsBegun.incrementAndGet();
        signals.setReloadIsOwn(true);
        connection.call(SYSTEMD.call("Reload")).requireSuccess(SYSTEMD);
        lastGoodReload = number;
      }
    } finally {
      signals.setReloadIsOwn(false);
      reloading.unlock();
    }
  }

  /** A change to the links that enable or mask units. */
  interface LinkEdit {
    void make() throws Failure, InterruptedException;
  }

  void editAndReload(LinkEdit edit) throws Failure, InterruptedException {
    editsBegun.incrementAndGet();
    try {
      edit.make();
      reload();
    } finally {
      editsEnded.incrementAndGet();
    }
  }
}
