package dev.tend.engine.execute;

import dev.tend.api.Failure;
import dev.tend.api.graph.ResourceId;
import dev.tend.api.kind.Provider;
import dev.tend.engine.Effort;
import dev.tend.engine.Observer;
import dev.tend.engine.Outcome;
import dev.tend.engine.record.LedgerAccess;
import dev.tend.engine.schedule.ClusterLock;
import dev.tend.engine.schedule.Job;
import dev.tend.engine.schedule.Scheduler;
import dev.tend.engine.schedule.SchedulerCommands;
import dev.tend.engine.schedule.WatchHandle;
import dev.tend.engine.world.LockClaim;
import dev.tend.engine.world.sync.ClusterLockClient;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Carries out the scheduler's commands on virtual threads. Call it on the scheduler's thread. */
public final class JobRunner implements SchedulerCommands {
  private final Site site;
  private final LedgerAccess journal;
  private final Scheduler scheduler;
  private final Map<Job, JobExecution> attempts = new HashMap<>();
  private final Map<WatchHandle, OpenWatch> watches = new HashMap<>();
  private final Map<WatchHandle, CompletableFuture<?>> closing = new ConcurrentHashMap<>();
  private final Carriers carriers = new Carriers();
  private final Predicate<Provider<?>> expected;
  public final ClusterLockClient claims;
  private List<Future<@Nullable Failure>> debts = new ArrayList<>();

  public JobRunner(Scheduler.Policy policy, Site site, LedgerAccess journal) {
    this.site = site;
    this.journal = journal;
    claims = new ClusterLockClient(site);
    scheduler = new Scheduler(policy, this, site.loop);
    expected = scheduler::mayUse;
  }

  /** When {@link #advance} must next be called if no event comes. */
  public long nextDue() {
    return Math.min(scheduler.nextDue(), carriers.nextDue());
  }

  public void advance() {
    scheduler.advance();
    claims.explainObstacles(scheduler);
    site.providers.closeUnused(expected);
    carriers.look(site.loop.getAsLong(), !attempts.isEmpty());
  }

  public Scheduler scheduler() {
    return scheduler;
  }

  @Override
  public void check(Job job) {
    JobExecution execution = new JobExecution(job, site, scheduler);
    attempts.put(job, execution);
    OpenWatch watch = watchOf(job);
    List<LockClaim> locks = claims.neededBy(job);
    execution.thread =
        Thread.startVirtualThread(() -> answer(execution, execution.check(watch), locks));
  }

  /** The scheduler lets a job act only if its locks are confirmed, and so durable, by now. */
  private void answer(JobExecution execution, Runnable event, List<LockClaim> locks) {
    if (!locks.isEmpty() && execution.foundChange()) {
      ClusterLockClient.makeDurable(locks, execution.job);
      site.post(() -> claims.confirm(scheduler));
    }
    site.post(event);
  }

  private @Nullable OpenWatch watchOf(Job job) {
    WatchHandle watch = job.watch();
    if (watch == null) {
      return null;
    }
    OpenWatch open = new OpenWatch(watch, site, scheduler);
    watches.put(watch, open);
    return open;
  }

  @Override
  public void act(List<Job> jobs) {
    List<JobExecution> acting = new ArrayList<>(jobs.size());
    for (Job job : jobs) {
      acting.add(Objects.requireNonNull(attempts.get(job)));
    }
    ActionRunner action = new ActionRunner(acting, debts, journal, site.undoRecords);
    debts = new ArrayList<>();
    Thread thread =
        Thread.startVirtualThread(() -> {
          for (Runnable event : action.run()) {
            site.post(event);
          }
        });
    for (JobExecution execution : acting) {
      execution.thread = thread;
    }
  }

  @Override
  public void cancel(Job job) {
    JobExecution execution = attempts.get(job);
    if (execution != null && execution.thread != null) {
      execution.thread.interrupt();
    }
  }

  @Override
  public void ended(Job job) {
    Objects.requireNonNull(attempts.remove(job)).providers.release();
    carriers.noteProgress();
    Effort effort = job.effort(site.loop.getAsLong());
    if (effort != null) {
      site.observer.measured(effort);
    }
  }

  @Override
  public void unwatch(WatchHandle watch) {
    OpenWatch open = watches.remove(watch);
    if (open != null) {
      CompletableFuture<Boolean> closed = new CompletableFuture<>();
      closing.put(watch, closed);
      Thread.startVirtualThread(() -> {
        open.close();
        // A provider may now be unused, which the loop looks for after each event.
        site.post(() -> {});
        closing.remove(watch);
        closed.complete(true);
      });
    }
  }

  /** Completes once the watches that are being ended now have gone. For any thread. */
  public CompletableFuture<?> watchesClosed() {
    return CompletableFuture.allOf(closing.values().toArray(new CompletableFuture<?>[0]));
  }

  public CompletableFuture<?> providersClosed() {
    return site.providers.closed();
  }

  @Override
  public void recordRefresh(ResourceId id) {
    debts.add(journal.owe(id));
  }

  @Override
  public void clearRefresh(ResourceId id) {
    journal.settle(id);
  }

  @Override
  public void lock(ClusterLock lock) {
    claims.request(lock, scheduler);
  }

  @Override
  public void unlock(ClusterLock lock) {
    claims.release(lock);
  }

  @Override
  public void withdraw(ClusterLock lock) {
    claims.withdraw(lock);
  }

  @Override
  public void finished(Outcome outcome) {
    if (outcome.result() == Outcome.Result.FAILED) {
      claims.noteFailure();
    }
    site.observer.finished(outcome);
  }

  @Override
  public void retrying(Outcome failure, Duration delay) {
    site.observer.retrying(failure, delay);
  }

  @Override
  public void flapping(ResourceId id) {
    site.observer.log(
        Observer.Level.WARN,
        id.toString(),
        "flapping: something else keeps changing it; its repairs are slowed");
  }

  @Override
  public void waiting(ResourceId id, String reason) {
    site.observer.log(Observer.Level.INFO, id.toString(), "waiting: " + reason);
  }

  /** Ends every watch, and waits a while for them to go. */
  public void closeWatches() throws InterruptedException, Failure {
    for (WatchHandle watch : List.copyOf(watches.keySet())) {
      unwatch(watch);
    }
    try {
      watchesClosed().get(10, TimeUnit.SECONDS);
    } catch (ExecutionException | TimeoutException _) {
      throw new Failure("some watches did not end within 10 seconds");
    }
  }
}
