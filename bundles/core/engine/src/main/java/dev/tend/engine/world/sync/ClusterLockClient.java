package dev.tend.engine.world.sync;

import dev.tend.api.Failure;
import dev.tend.engine.LockHolder;
import dev.tend.engine.Observer;
import dev.tend.engine.log.OneTimeWarnings;
import dev.tend.engine.schedule.ClusterLock;
import dev.tend.engine.schedule.Job;
import dev.tend.engine.schedule.Scheduler;
import dev.tend.engine.schedule.SchedulerInbox;
import dev.tend.engine.world.LockClaim;
import dev.tend.engine.world.WorldLink;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.LongSupplier;

/** Carries the scheduler's requests for locks to the World. For the scheduler's thread. */
public final class ClusterLockClient {
  /** A claim, and what has been logged and told to other hosts about it. */
  private static final class Request {
    final LockClaim claim;
    final LockWaitDeadline deadline = new LockWaitDeadline();
    LockClaim.State logged = LockClaim.State.WAITING;
    boolean loggedHolders;
    boolean loggedStuckHolders;
    boolean stuck;

    Request(LockClaim claim) {
      this.claim = claim;
    }
  }

  private final LazyWorldLink world;
  private final SchedulerInbox inbox;
  private final LongSupplier clock;
  private final Observer observer;
  private final OneTimeWarnings warnings;
  private final Map<ClusterLock, Request> requests = new HashMap<>();
  private boolean jobHasFailed;

  public ClusterLockClient(
      LazyWorldLink world,
      SchedulerInbox inbox,
      LongSupplier clock,
      Observer observer,
      OneTimeWarnings warnings) {
    this.world = world;
    this.inbox = inbox;
    this.clock = clock;
    this.observer = observer;
    this.warnings = warnings;
  }

  public void request(ClusterLock lock, String graphName) {
    try {
      Runnable listener = () -> inbox.post(scheduler -> reportState(lock, scheduler));
      LockClaim claim = world.open().claim(lock.name(), lock.size(), graphName, listener);
      requests.put(lock, new Request(claim));
    } catch (Failure e) {
      warnings.once("the lock " + lock.name() + " cannot be taken: " + e.message());
    }
  }

  /** Call it only while the graph in force reflects all that the World has said. */
  public void resumeKeptLocks(Scheduler scheduler, String graphName) {
    WorldLink link = world.ifOpen();
    if (link != null) {
      for (Map.Entry<String, String> kept : link.keptLocks().entrySet()) {
        scheduler.resumeLock(kept.getKey(), kept.getValue().equals(graphName));
      }
    }
  }

  /** The claims that must be durable before the job may act. */
  public List<LockClaim> neededBy(Job job) {
    List<LockClaim> claims = new ArrayList<>(0);
    for (ClusterLock lock : job.heldLocks()) {
      Request request = requests.get(lock);
      if (request != null && !job.isNoop()) {
        claims.add(request.claim);
      }
    }
    return claims;
  }

  /** For the thread of a check that has found a change. */
  public static void makeDurable(List<LockClaim> claims, Job job) {
    for (LockClaim claim : claims) {
      claim.explain("it has begun to change " + job.step().id(), false);
      try {
        claim.makeDurable();
      } catch (InterruptedException _) {
        // The job is being cancelled. A claim that is not durable yet keeps it from acting.
        Thread.currentThread().interrupt();
      }
    }
  }

  /** A process that has been frozen must not act on a lock that has run out meanwhile. */
  public void confirm(Scheduler scheduler) {
    List.copyOf(requests.keySet()).forEach(lock -> reportState(lock, scheduler));
  }

  private void reportState(ClusterLock lock, Scheduler scheduler) {
    Request request = requests.get(lock);
    if (request == null) {
      return;
    }
    LockClaim.State state = request.claim.state();
    if (state != LockClaim.State.WAITING && request.logged != state) {
      request.logged = state;
      String taken = lock.size() == 0 ? "taken up again" : "taken";
      log(lock, state == LockClaim.State.HELD ? taken : "lost");
    } else if (request.logged == LockClaim.State.WAITING && lock.size() > 0) {
      noteHolders(lock, request);
    }
    scheduler.lockChanged(lock, state);
  }

  /** The holders may become known only after the request: at first contact, or by a lost race. */
  private void noteHolders(ClusterLock lock, Request request) {
    List<LockHolder> holders = holdersOf(Set.of(lock.name()));
    boolean full = holders.size() >= lock.size();
    request.deadline.observeHolders(full ? holders : List.of(), clock.getAsLong());
    if (!full || holders.stream().anyMatch(this::isThisHost)) {
      return;
    }
    boolean stuck = holders.stream().allMatch(LockHolder::stuck);
    if (!request.loggedHolders || (stuck && !request.loggedStuckHolders)) {
      List<String> described = holders.stream().map(LockHolder::describe).toList();
      log(lock, "waiting for " + String.join(", and for ", described));
    }
    request.loggedHolders = true;
    request.loggedStuckHolders = stuck;
  }

  private boolean isThisHost(LockHolder holder) {
    return holder.host().equals(world.hostname());
  }

  public void noteFailure() {
    jobHasFailed = true;
  }

  /** Tells other hosts what keeps a lock here. The search is too long to make after every job. */
  public void explainObstacles(Scheduler scheduler) {
    if (!requests.isEmpty() && (jobHasFailed || scheduler.runningCount() == 0)) {
      requests.forEach((lock, request) -> {
        Optional<String> obstacle = scheduler.obstacleTo(lock);
        if (obstacle.isPresent() || request.stuck) {
          request.stuck = obstacle.isPresent();
          request.claim.explain(obstacle.orElse("it is checking its resources"), request.stuck);
        }
      });
    }
    jobHasFailed = false;
  }

  /** When a single pass that waits only for locks gives up, or {@link Long#MAX_VALUE}. */
  public long waitDeadline(List<ClusterLock> awaited) {
    long end = awaited.isEmpty() ? Long.MAX_VALUE : 0;
    for (ClusterLock lock : awaited) {
      Request request = requests.get(lock);
      end = Math.max(end, request == null ? 0 : request.deadline.end());
    }
    return end;
  }

  /** The locks that this host has, also those that wait for a reboot or are another graph's. */
  public List<String> held(List<String> granted) {
    Set<String> names = new TreeSet<>(granted);
    for (LockHolder holder : allHolders()) {
      if (isThisHost(holder)) {
        names.add(holder.lock());
      }
    }
    return List.copyOf(names);
  }

  public List<LockHolder> holdersOf(Set<String> locks) {
    return locks.isEmpty()
        ? List.of()
        : allHolders().stream().filter(holder -> locks.contains(holder.lock())).toList();
  }

  private List<LockHolder> allHolders() {
    WorldLink link = world.ifOpen();
    return link == null ? List.of() : link.lockHolders();
  }

  public void release(ClusterLock lock) {
    Request request = requests.remove(lock);
    if (request != null) {
      request.claim.release(what -> log(lock, what));
    }
  }

  public void withdraw(ClusterLock lock) {
    Request request = requests.remove(lock);
    if (request != null) {
      request.claim.withdraw();
    }
  }

  private void log(ClusterLock lock, String what) {
    observer.log(Observer.Level.INFO, "lock " + lock.name(), what);
  }
}
