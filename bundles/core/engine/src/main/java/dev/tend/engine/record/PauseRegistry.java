package dev.tend.engine.record;

import dev.tend.api.Failure;
import dev.tend.api.gapi.GapiContext;
import dev.tend.api.graph.ResourceId;
import dev.tend.engine.Observer;
import dev.tend.engine.Pause;
import dev.tend.engine.schedule.PausedResources;
import dev.tend.engine.schedule.Scheduler;
import dev.tend.engine.spi.Ledger;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The pauses in force, kept in the ledger and passed to the scheduler. For the loop's thread. */
public final class PauseRegistry {
  /** A pause ends by the wall clock, which may jump, so that is read at least this often. */
  private static final Duration LONGEST_SLEEP = Duration.ofSeconds(30);

  private final Map<Optional<ResourceId>, Pause> pauses = new LinkedHashMap<>();

  /** These are not stored. There are two only while one GAPI is being replaced by another. */
  private final Map<GapiContext, String> byGapi = new LinkedHashMap<>();

  private final Scheduler scheduler;
  private final LedgerAccess ledger;
  private final Observer observer;

  public PauseRegistry(Scheduler scheduler, LedgerAccess ledger, Observer observer) {
    this.scheduler = scheduler;
    this.ledger = ledger;
    this.observer = observer;
  }

  public List<Pause> list() {
    List<Pause> all = new ArrayList<>(pauses.values());
    for (String reason : byGapi.values()) {
      all.add(new Pause(Optional.empty(), Optional.empty(), Optional.of(reason)));
    }
    return all;
  }

  /** Begins, rewords or ends the pause that a GAPI asks for. */
  public void setByGapi(GapiContext gapi, Optional<String> reason) {
    String before = reason.isPresent() ? byGapi.put(gapi, reason.get()) : byGapi.remove(gapi);
    if (!reason.equals(Optional.ofNullable(before))) {
      observer.log(
          reason.isPresent() ? Observer.Level.WARN : Observer.Level.INFO,
          "every resource",
          reason.map(it -> "paused: " + it).orElse("resumed"));
      updateScheduler();
    }
  }

  /** Takes on the pauses of an earlier process. */
  public void restore(List<Pause> stored) {
    for (Pause pause : stored) {
      if (isOver(pause)) {
        ledger.write(new Ledger.DropPause(pause.resource()));
      } else {
        putInForce(pause);
      }
    }
  }

  public PendingWrite add(Pause pause) {
    putInForce(pause);
    return ledger.write(new Ledger.PutPause(pause));
  }

  private void putInForce(Pause pause) {
    pauses.put(pause.resource(), pause);
    Optional<String> end = pause.until().map(at -> at.truncatedTo(ChronoUnit.SECONDS).toString());
    log(Observer.Level.WARN, pause, "paused until " + end.orElse("tend:resume"));
    updateScheduler();
  }

  /** Ends one resource's pause, or all pauses. */
  public PendingWrite remove(Optional<ResourceId> id) throws Failure {
    if (id.isPresent() && pauses.containsKey(Optional.empty())) {
      throw new Failure("everything is paused; resume without naming a resource");
    }
    PendingWrite written = null;
    for (Pause pause : List.copyOf(pauses.values())) {
      if (id.isEmpty() || pause.resource().equals(id)) {
        written = end(pause);
      }
    }
    if (written == null && !byGapi.isEmpty()) {
      throw new Failure(byGapi.values().iterator().next());
    } else if (written == null) {
      throw new Failure(id.map(one -> one + " is not paused").orElse("nothing is paused"));
    }
    return written;
  }

  public void endExpired() {
    if (!pauses.isEmpty()) {
      for (Pause pause : list()) {
        if (isOver(pause)) {
          end(pause);
        }
      }
    }
  }

  /** When to call {@link #endExpired} at the latest, by the loop's clock. */
  public long nextDue(long now) {
    long due = Long.MAX_VALUE;
    for (Pause pause : pauses.values()) {
      if (pause.until().isPresent()) {
        Duration left = Duration.between(Instant.now(), pause.until().get());
        due = Math.min(due, now + Collections.min(List.of(left, LONGEST_SLEEP)).toNanos());
      }
    }
    return due;
  }

  private static boolean isOver(Pause pause) {
    return pause.until().isPresent() && !Instant.now().isBefore(pause.until().get());
  }

  private PendingWrite end(Pause pause) {
    pauses.remove(pause.resource());
    log(Observer.Level.INFO, pause, "resumed");
    updateScheduler();
    return ledger.write(new Ledger.DropPause(pause.resource()));
  }

  private void log(Observer.Level level, Pause pause, String what) {
    observer.log(level, pause.resource().map(ResourceId::toString).orElse("every resource"), what);
  }

  private void updateScheduler() {
    Set<ResourceId> some = new HashSet<>();
    pauses.keySet().forEach(id -> id.ifPresent(some::add));
    scheduler.setPaused(
        new PausedResources(pauses.containsKey(Optional.empty()) || !byGapi.isEmpty(), some));
  }
}
