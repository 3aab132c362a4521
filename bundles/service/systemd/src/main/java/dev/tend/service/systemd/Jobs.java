package dev.tend.service.systemd;

import dev.tend.api.Failure;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** Starts and stops units. Each method waits for its job, and looks at what came of it. */
public final class Jobs {
  private static final String DONE = "done";

  private final Link link;
  private final Events events;
  private final Units units;
  private final Journal journal;
  private final Map<UnitName, Backoff> backoffs = new ConcurrentHashMap<>();

  /** For units that ended as they started, the {@link System#nanoTime} of the next run. */
  private final Map<UnitName, Long> nextRuns = new ConcurrentHashMap<>();

  Jobs(Link link, Events events, Units units, Journal journal) {
    this.link = link;
    this.events = events;
    this.units = units;
    this.journal = journal;
  }

  /**
   * For a check that would start the unit. Fails while one that keeps stopping is left alone, and
   * wakes its watch when that time is over.
   */
  public void requireRested(Unit unit) throws Failure, InterruptedException {
    UnitName name = unit.name();
    boolean stoppedOnPurpose = unit.state().equals("stopped") && events.lastJobWasForeign(name);
    boolean redefined = unit.isOutdated() && units.hasFilesNewerThanStart(unit);
    if (stoppedOnPurpose || redefined || !events.isWatched(name)) {
      backoffs.remove(name);
    }
    Backoff backoff = backoffs.getOrDefault(name, Backoff.NONE);
    Duration remaining = backoff.remaining(System.nanoTime());
    if (remaining.isPositive()) {
      events.wakeAfter(remaining, name);
      throw journal.failure(
          unit.id(),
          "%s keeps stopping; backing off for %d s".formatted(name, backoff.pause().toSeconds()));
    }
  }

  public void start(UnitName name) throws Failure, InterruptedException {
    noteStart(name);
    try {
      bringUp(name, "StartUnit", "start");
    } catch (Failure e) {
      retryLater(name);
      throw e;
    }
  }

  /** Starts a unit that may be over at once. If it is, its watch is woken after the pause. */
  public void startOrRun(UnitName name, Duration pause) throws Failure, InterruptedException {
    nextRuns.remove(name);
    noteStart(name);
    if (launch(name, "StartUnit", "start").state().equals("stopped")
        && !events.lastJobWasForeign(name)) {
      backoffs.remove(name);
      nextRuns.put(name, System.nanoTime() + pause.toNanos());
      events.wakeAfter(pause, name);
    }
  }

  /** Whether it is stopped because its run is over, and the next is not yet due. */
  public boolean isBetweenRuns(Unit unit) {
    Long next = nextRuns.get(unit.name());
    long remaining = next == null ? 0 : next - System.nanoTime();
    if (remaining > 0) {
      events.wakeAfter(Duration.ofNanos(remaining), unit.name());
    }
    return remaining > 0;
  }

  /** Starts it, after a stop if it runs. */
  public void startAfresh(UnitName name) throws Failure, InterruptedException {
    noteStart(name);
    bringUp(name, "RestartUnit", "start");
  }

  public void restart(UnitName name) throws Failure, InterruptedException {
    bringUp(name, "RestartUnit", "restart");
  }

  public void reload(UnitName name) throws Failure, InterruptedException {
    run(name, "ReloadUnit", "reload");
  }

  public void stop(UnitName name) throws Failure, InterruptedException {
    backoffs.remove(name);
    run(name, "StopUnit", "stop");
  }

  /** A unit often cannot start only for a while, as when its port or its database is not free. */
  private void retryLater(UnitName name) {
    Duration pause = backoffs.getOrDefault(name, Backoff.NONE).pause();
    events.wakeAfter(pause.isZero() ? Duration.ofSeconds(1) : pause, name);
  }

  private void noteStart(UnitName name) {
    backoffs.put(name, backoffs.getOrDefault(name, Backoff.NONE).started(System.nanoTime()));
  }

  private void bringUp(UnitName name, String method, String verb)
      throws Failure, InterruptedException {
    Unit unit = launch(name, method, verb);
    if (unit.isStopped() && isOurDoing(name)) {
      throw journal.failure(
          unit.id(),
          name
              + " did not stay active; a condition of it may be unmet, or it needs RemainAfterExit=yes");
    }
  }

  private boolean isOurDoing(UnitName name) {
    return !events.lastJobWasForeign(name) && !name.text().endsWith(".timer");
  }

  private Unit launch(UnitName name, String method, String verb)
      throws Failure, InterruptedException {
    // This clears systemd's limit on starts. It fails for a unit that is not loaded, and has none.
    var _ = link.ask(Daemon.SYSTEMD.call("ResetFailedUnit", name.text()));
    run(name, method, verb);
    Unit unit = units.find(name);
    if (unit.state().equals("failed") && isOurDoing(name)) {
      throw journal.failure(unit.id(), name + " failed right after its start");
    }
    return unit;
  }

  private void run(UnitName name, String method, String verb) throws Failure, InterruptedException {
    BlockingQueue<String> end = new ArrayBlockingQueue<>(1);
    Reply reply =
        link.ask(
            Daemon.SYSTEMD.call(method, name.text(), "replace"),
            queued -> {
              if (queued.succeeded()) {
                events.onEndOf(queued.text(), end::add);
              }
            });
    if (reply.error().equals("BadUnitSetting")) {
      throw journal.failure(name, name + " has a bad setting; correct its definition");
    }
    String job = reply.require(Daemon.SYSTEMD).text();
    try {
      String result = await(name, job, end, method.equals("StopUnit"));
      if (!result.equals(DONE)) {
        throw journal.failure(
            units.find(name).id(), "%s did not %s: %s".formatted(name, verb, explain(result)));
      }
    } finally {
      events.forget(job);
    }
  }

  /** The signal is lost if the bus or systemd restarts, so the unit is asked now and then. */
  private String await(UnitName name, String job, BlockingQueue<String> end, boolean stops)
      throws Failure, InterruptedException {
    while (true) {
      String result = end.poll(1, TimeUnit.SECONDS);
      if (result != null) {
        return result;
      }
      Unit unit = units.find(name);
      if (end.isEmpty() && !unit.job().equals(job)) {
        return (stops ? unit.isStopped() : unit.isRunning()) ? DONE : "failed";
      }
    }
  }

  private static String explain(String result) {
    return switch (result) {
      case "failed" -> "its job failed";
      case "timeout" -> "its job timed out";
      case "canceled" -> "another job took the place of this one";
      case "dependency" -> "a unit that it requires failed";
      default -> "its job ended as \"" + result + "\"";
    };
  }
}
