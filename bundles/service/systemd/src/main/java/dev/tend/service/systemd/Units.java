package dev.tend.service.systemd;

import dev.tend.api.Failure;
import dev.tend.api.kind.Context;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;

/** Looks at units, and has systemd read their files again. */
public final class Units {
  /** As long as systemd gives a service to start or stop, by default. */
  private static final Duration TRANSITION = Duration.ofSeconds(90);

  private final Link link;
  private final Events events;
  private final Definitions definitions;
  private final ReentrantLock reloading = new ReentrantLock();
  private final AtomicLong reloadsBegun = new AtomicLong();
  private final AtomicLong editsBegun = new AtomicLong();
  private final AtomicLong editsEnded = new AtomicLong();
  private volatile long lastGoodReload;

  Units(Bus bus, Link link, Events events) {
    this.link = link;
    this.events = events;
    definitions = new Definitions(bus);
  }

  public Unit find(UnitName name) throws Failure, InterruptedException {
    long ended = editsEnded.get();
    Call call = Call.properties(Daemon.SYSTEMD, name.objectPath(), "org.freedesktop.systemd1.Unit");
    Map<?, ?> properties = link.ask(call).require(Daemon.SYSTEMD).map();
    Unit unit = new Unit(name, properties, false);
    if (!unit.id().equals(name) && events.noteAlias(name, unit.id())) {
      // A signal may have gone by under the real name.
      return find(name);
    }
    // Between enabling any unit and the reload, newer versions call every unit outdated.
    boolean flagged = unit.flag("NeedDaemonReload") && editsBegun.get() == ended;
    return new Unit(name, properties, flagged || definitions.hasUnreadFile(unit));
  }

  /** Waits out a start or stop that is under way, within reason. A plan does not wait. */
  public Unit settled(UnitName name, Context context) throws Failure, InterruptedException {
    Unit unit = find(name);
    if (!unit.isBusy() || context.planning().isPresent()) {
      return unit;
    }
    Semaphore news = new Semaphore(0);
    long start = System.nanoTime();
    try (var _ = events.watch(name.objectPath(), news::release, news::release)) {
      unit = find(name);
      while (unit.isBusy() && System.nanoTime() - start < TRANSITION.toNanos()) {
        var _ = news.tryAcquire(1, TimeUnit.SECONDS);
        news.drainPermits();
        unit = find(name);
      }
      return unit;
    }
  }

  /** Whether it runs as older files defined it. */
  public boolean changedSinceStart(Unit unit) {
    return unit.isOutdated() || hasFilesNewerThanStart(unit);
  }

  /**
   * A drop-in that is dated in the future leaves a unit outdated for good, but does not count here.
   */
  boolean hasFilesNewerThanStart(Unit unit) {
    return definitions.changedSinceStart(unit);
  }

  /** Reloads if the unit was outdated and still is, so that one reload serves many units. */
  public void update(Unit unit) throws Failure, InterruptedException {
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

  private static boolean needsReload(Unit unit) {
    return unit.isOutdated() || unit.flag("NeedDaemonReload");
  }

  /** Returns after a reload that began after this call. Those who wait together share one. */
  public void reload() throws Failure, InterruptedException {
    long before = reloadsBegun.get();
    reloading.lockInterruptibly();
    try {
      if (lastGoodReload <= before) {
        long number = reloadsBegun.incrementAndGet();
        events.setReloadIsOwn(true);
        link.ask(Daemon.SYSTEMD.call("Reload")).require(Daemon.SYSTEMD);
        lastGoodReload = number;
      }
    } finally {
      events.setReloadIsOwn(false);
      reloading.unlock();
    }
  }

  /** A change to the links that enable or mask units. */
  interface Edit {
    void make() throws Failure, InterruptedException;
  }

  void editAndReload(Edit edit) throws Failure, InterruptedException {
    editsBegun.incrementAndGet();
    try {
      edit.make();
      reload();
    } finally {
      editsEnded.incrementAndGet();
    }
  }
}
