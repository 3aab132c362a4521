package dev.tend.service.systemd;

import dev.tend.api.Failure;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/**
 * Starts and stops units. Each method waits for its job to end, and fails with the unit's last
 * lines from the journal if the job did not succeed.
 */
public final class UnitJobs {
  private static final String DONE = "done";

  private final BusChannel connection;
  private final SignalDispatcher signals;
  private final UnitLoader units;
  private final UnitJournal journal;
  private final Map<UnitName, RestartBackoff> backoffs = new ConcurrentHashMap<>();

  /** For units that ended as they started, the {@link System#nanoTime} of the next run. */
  private final Map<UnitName, Long> nextRuns = new ConcurrentHashMap<>();

  UnitJobs(BusChannel connection, SignalDispatcher signals, UnitLoader units, UnitJournal journal) {
    this.connection = connection;
    this.signals = signals;
    this.units = units;
    this.journal = journal;
  }

  /**
   * Call it in a check that would start the unit. After three starts in quick succession it fails
   * for a delay that doubles up to 32 seconds, and wakes the unit's watch when the delay is over.
   */
  public void requireNoBackoff(UnitStatus unit) throws Failure, InterruptedException {
    UnitName name = unit.name();
    boolean stoppedOnPurpose = unit.state().equals("stopped") && signals.lastJobWasForeign(name);
    boolean redefined = unit.isOutdated() && units.hasFilesNewerThanStart(unit);
    if (stoppedOnPurpose || redefined || !signals.isWatched(name)) {
      backoffs.remove(name);
    }
    RestartBackoff backoff = backoffs.getOrDefault(name, RestartBackoff.NONE);
    Duration remaining = backoff.remaining(System.nanoTime());
    if (remaining.isPositive()) {
      signals.wakeAfter(remaining, name);
      throw journal.failure(
          unit.id(),
          "%s keeps stopping; backing off for %d s".formatted(name, backoff.delay().toSeconds()));
    }
  }

  /** Starts a unit, which must stay active. After a failure its watch is woken for another try. */
  public void start(UnitName name) throws Failure, InterruptedException {
    recordStart(name);
    try {
      startAndRequireActive(name, "StartUnit", "start");
    } catch (Failure e) {
      // A unit often cannot start only for a while, as when its port or its database is not free.
      Duration delay = backoffs.getOrDefault(name, RestartBackoff.NONE).delay();
      signals.wakeAfter(delay.isZero() ? Duration.ofSeconds(1) : delay, name);
      throw e;
    }
  }

  /** Starts a unit that may end at once, like a oneshot. If so, wakes its watch after the delay. */
  public void startOrRun(UnitName name, Duration delay) throws Failure, InterruptedException {
    nextRuns.remove(name);
    recordStart(name);
    if (runStartJob(name, "StartUnit", "start").state().equals("stopped")
        && !signals.lastJobWasForeign(name)) {
      backoffs.remove(name);
      nextRuns.put(name, System.nanoTime() + delay.toNanos());
      signals.wakeAfter(delay, name);
    }
  }

  /** Whether the unit ended after {@link #startOrRun}, and the delay is not yet over. */
  public boolean isBetweenRuns(UnitStatus unit) {
    Long next = nextRuns.get(unit.name());
    long remaining = next == null ? 0 : next - System.nanoTime();
    if (remaining > 0) {
      signals.wakeAfter(Duration.ofNanos(remaining), unit.name());
    }
    return remaining > 0;
  }

  /** Like {@link #restart}, but it counts as a start for {@link #requireNoBackoff}. */
  public void stopAndStart(UnitName name) throws Failure, InterruptedException {
    recordStart(name);
    startAndRequireActive(name, "RestartUnit", "start");
  }

  /** Stops a unit if it runs, and starts it. */
  public void restart(UnitName name) throws Failure, InterruptedException {
    startAndRequireActive(name, "RestartUnit", "restart");
  }

  /** Tells a running unit to read its configuration again. */
  public void reload(UnitName name) throws Failure, InterruptedException {
    runJob(name, "ReloadUnit", "reload");
  }

  /** Stops a unit, and resets its backoff. */
  public void stop(UnitName name) throws Failure, InterruptedException {
    backoffs.remove(name);
    runJob(name, "StopUnit", "stop");
  }

  private void recordStart(UnitName name) {
    backoffs.put(name, backoffs.getOrDefault(name, RestartBackoff.NONE).started(System.nanoTime()));
  }

  private void startAndRequireActive(UnitName name, String method, String verb)
      throws Failure, InterruptedException {
    UnitStatus unit = runStartJob(name, method, verb);
    if (unit.isStopped() && isResultOfOwnJob(name)) {
      throw journal.failure(
          unit.id(),
          name
              + " did not stay active; a condition of it may be unmet, or it needs RemainAfterExit=yes");
    }
  }

  private boolean isResultOfOwnJob(UnitName name) {
    return !signals.lastJobWasForeign(name) && !name.text().endsWith(".timer");
  }

  private UnitStatus runStartJob(UnitName name, String method, String verb)
      throws Failure, InterruptedException {
    // This resets systemd's limit on starts. It fails harmlessly for a unit that is not loaded.
    var _ = connection.call(SystemdDaemon.SYSTEMD.call("ResetFailedUnit", name.text()));
    runJob(name, method, verb);
    UnitStatus unit = units.find(name);
    if (unit.state().equals("failed") && isResultOfOwnJob(name)) {
      throw journal.failure(unit.id(), name + " failed right after its start");
    }
    return unit;
  }

  private void runJob(UnitName name, String method, String verb)
      throws Failure, InterruptedException {
    BlockingQueue<String> end = new ArrayBlockingQueue<>(1);
    BusReply reply =
        connection.call(
            SystemdDaemon.SYSTEMD.call(method, name.text(), "replace"),
            queued -> {
              if (queued.succeeded()) {
                signals.onJobEnd(queued.text(), end::add);
              }
            });
    if (reply.error().equals("BadUnitSetting")) {
      throw journal.failure(name, name + " has a bad setting; correct its definition");
    }
    String job = reply.requireSuccess(SystemdDaemon.SYSTEMD).text();
    try {
      String result = awaitJob(name, job, end, method.equals("StopUnit"));
      if (!result.equals(DONE)) {
        throw journal.failure(
            units.find(name).id(), "%s did not %s: %s".formatted(name, verb, explain(result)));
      }
    } finally {
      signals.forgetJob(job);
    }
  }

  /** The signal is lost if the bus or systemd restarts, so the unit is also polled. */
  private String awaitJob(UnitName name, String job, BlockingQueue<String> end, boolean stops)
      throws Failure, InterruptedException {
    while (true) {
      String result = end.poll(1, TimeUnit.SECONDS);
      if (result != null) {
        return result;
      }
      UnitStatus unit = units.find(name);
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
