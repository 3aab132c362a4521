package dev.tend.engine.run;

import dev.tend.api.Failure;
import dev.tend.api.graph.ResourceId;
import dev.tend.api.kind.Provider;
import dev.tend.engine.Effort;
import dev.tend.engine.Observer;
import dev.tend.engine.Outcome;
import dev.tend.engine.schedule.Commands;
import dev.tend.engine.schedule.Job;
import dev.tend.engine.schedule.Lock;
import dev.tend.engine.schedule.Scheduler;
import dev.tend.engine.schedule.Watch;
import dev.tend.engine.world.Claim;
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
final class Workers implements Commands {
  private final Site site;
  private final Journal journal;
  private final Scheduler scheduler;
  private final Map<Job, Attempt> attempts = new HashMap<>();
  private final Map<Watch, OpenWatch> watches = new HashMap<>();
  private final Map<Watch, CompletableFuture<?>> closing = new ConcurrentHashMap<>();
  private final Carriers carriers = new Carriers();
  private final Predicate<Provider<?>> expected;
  final Claims claims;
  private List<Future<@Nullable Failure>> debts = new ArrayList<>();

  Workers(Scheduler.Policy policy, Site site, Journal journal) {
    this.site = site;
    this.journal = journal;
    claims = new Claims(site);
    scheduler = new Scheduler(policy, this, site.loop);
    expected = scheduler::mayUse;
  }

  /** When {@link #advance} must next be called if no event comes. */
  long nextDue() {
    return Math.min(scheduler.nextDue(), carriers.nextDue());
  }

  void advance() {
    scheduler.advance();
    claims.explainObstacles(scheduler);
    site.providers.closeUnused(expected);
    carriers.look(site.loop.getAsLong(), !attempts.isEmpty());
  }

  Scheduler scheduler() {
    return scheduler;
  }

  @Override
  public void check(Job job) {
    Attempt attempt = new Attempt(job, site, scheduler);
    attempts.put(job, attempt);
    OpenWatch watch = watchOf(job);
    List<Claim> locks = claims.neededBy(job);
    attempt.thread = Thread.startVirtualThread(() -> answer(attempt, attempt.check(watch), locks));
  }

  /** The scheduler lets a job act only if its locks are confirmed, and so durable, by now. */
  private void answer(Attempt attempt, Runnable event, List<Claim> locks) {
    if (!locks.isEmpty() && attempt.foundChange()) {
      Claims.makeDurable(locks, attempt.job);
      site.post(() -> claims.confirm(scheduler));
    }
    site.post(event);
  }

  private @Nullable OpenWatch watchOf(Job job) {
    Watch watch = job.watch();
    if (watch == null) {
      return null;
    }
    OpenWatch open = new OpenWatch(watch, site, scheduler);
    watches.put(watch, open);
    return open;
  }

  @Override
  public void act(List<Job> jobs) {
    List<Attempt> acting = new ArrayList<>(jobs.size());
    for (Job job : jobs) {
      acting.add(Objects.requireNonNull(attempts.get(job)));
    }
    Acting action = new Acting(acting, debts, journal, site.books);
    debts = new ArrayList<>();
    Thread thread =
        Thread.startVirtualThread(() -> {
          for (Runnable event : action.run()) {
            site.post(event);
          }
        });
    for (Attempt attempt : acting) {
      attempt.thread = thread;
    }
  }

  @Override
  public void cancel(Job job) {
    Attempt attempt = attempts.get(job);
    if (attempt != null && attempt.thread != null) {
      attempt.thread.interrupt();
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
  public void unwatch(Watch watch) {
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
  CompletableFuture<?> watchesClosed() {
    return CompletableFuture.allOf(closing.values().toArray(new CompletableFuture<?>[0]));
  }

  CompletableFuture<?> providersClosed() {
    return site.providers.closed();
  }

  @Override
  public void owe(ResourceId id) {
    debts.add(journal.owe(id));
  }

  @Override
  public void settle(ResourceId id) {
    journal.settle(id);
  }

  @Override
  public void lock(Lock lock) {
    claims.request(lock, scheduler);
  }

  @Override
  public void unlock(Lock lock) {
    claims.release(lock);
  }

  @Override
  public void withdraw(Lock lock) {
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
  void endWatches() throws InterruptedException, Failure {
    for (Watch watch : List.copyOf(watches.keySet())) {
      unwatch(watch);
    }
    try {
      watchesClosed().get(10, TimeUnit.SECONDS);
    } catch (ExecutionException | TimeoutException _) {
      throw new Failure("some watches did not end within 10 seconds");
    }
  }
}
