package dev.tend.engine.session;

import dev.tend.api.Failure;
import dev.tend.api.Subscription;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Problem;
import dev.tend.api.graph.ResourceId;
import dev.tend.engine.Input;
import dev.tend.engine.Observer;
import dev.tend.engine.Outline;
import dev.tend.engine.Pause;
import dev.tend.engine.Settings;
import dev.tend.engine.Status;
import dev.tend.engine.compile.CompiledGraph;
import dev.tend.engine.compile.GraphPatch;
import dev.tend.engine.execute.JobRunner;
import dev.tend.engine.execute.Site;
import dev.tend.engine.inner.InnerControl;
import dev.tend.engine.inner.InnerRun;
import dev.tend.engine.load.ActiveGraph;
import dev.tend.engine.load.GraphLoader;
import dev.tend.engine.load.OpenGapi;
import dev.tend.engine.load.PluginCatalog;
import dev.tend.engine.load.RunGoal;
import dev.tend.engine.log.FailureMessages;
import dev.tend.engine.plan.SavedPlan;
import dev.tend.engine.record.LedgerAccess;
import dev.tend.engine.record.PauseRegistry;
import dev.tend.engine.removal.RemovalPolicy;
import dev.tend.engine.schedule.ClusterLock;
import dev.tend.engine.schedule.Scheduler;
import dev.tend.engine.world.sync.LazyWorldLink;
import dev.tend.engine.world.sync.PluginWorldView;
import dev.tend.engine.world.sync.WorldEventPump;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One run: turns its loop, and ends it when the converger or a caller says so. */
public final class Session implements InnerRun, GraphLoader.Listener {
  public final EventLoop loop;
  final LedgerAccess journal;
  public final GraphLoader loader;
  final Scheduler scheduler;
  final PauseRegistry pauses;
  public final LazyWorldLink world;
  private final WorldEventPump worldEvents;
  public final ActiveGraph activeGraph;
  final Settings settings;
  private final Observer observer;
  final Site site;
  private final PluginCatalog catalog;
  private final JobRunner jobRunner;
  private @Nullable CompiledGraph graph;
  private @Nullable InvalidGraphException refusal;
  private List<String> skipped = List.of();
  private RemovalPolicy.Decision removals = RemovalPolicy.Decision.NOTHING;
  private long lastLoad;
  private long passBegan;
  private boolean loading = true;
  private boolean announced;
  private boolean stopping;
  private boolean abandoned;

  Session(
      Input input,
      Settings settings,
      RunGoal goal,
      Site site,
      PluginCatalog catalog,
      LedgerAccess journal,
      WorldEventPump worldEvents) {
    this.worldEvents = worldEvents;
    world = site.world;
    this.settings = settings;
    this.site = site;
    this.catalog = catalog;
    this.journal = journal;
    observer = site.observer;
    loop = site.loop;
    boolean stays = settings.mode() != Settings.Mode.ONCE;
    boolean follows = settings.mode() == Settings.Mode.FOLLOW;
    SavedPlan saved = goal.saved();
    activeGraph = new ActiveGraph(catalog, journal, site, settings, goal, this);
    loader =
        new GraphLoader(
            input,
            from ->
                new OpenGapi(
                        from,
                        catalog,
                        site.machine,
                        new PluginWorldView(site.world),
                        site.warnings,
                        follows,
                        settings.noop())
                    .giving(saved == null ? null : saved.graph())
                    .pausingThrough(this::pauseForGapi),
            activeGraph,
            this);
    jobRunner =
        new JobRunner(
            new Scheduler.Policy(stays, settings.noop(), settings.semaphore(), goal.plans()),
            site,
            journal);
    scheduler = jobRunner.scheduler();
    pauses = new PauseRegistry(scheduler, journal, observer);
  }

  @Override
  public InnerControl control() {
    return new RunControl(this);
  }

  @Override
  public Status execute() throws InvalidGraphException {
    boolean interrupted = false;
    try (Subscription _ =
        catalog.plugins.subscribe(new PluginReplacement(loader, jobRunner, catalog, loop))) {
      worldEvents.serve(this);
      loader.start();
      while (!abandoned && !(stopping && scheduler.isIdle())) {
        try {
          turn();
        } catch (InterruptedException e) {
          interrupted = true;
          cancel();
        }
      }
      if (graph == null && refusal != null) {
        throw refusal;
      }
      return status();
    } finally {
      loop.end();
      if (shutDown() || interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private void turn() throws InterruptedException {
    loop.runEvents(
        Math.min(Math.min(jobRunner.nextDue(), pauses.nextDue(loop.getAsLong())), endTime()));
    pauses.endExpired();
    if (graph != null && !loading && !stopping && !worldEvents.isBusy()) {
      jobRunner.claims.resumeKeptLocks(scheduler);
    }
    jobRunner.advance();
    if (graph != null && !announced && !stopping) {
      observer.progress(scheduler.settledCount(), scheduler.runningCount(), graph.steps().size());
      if (isConverged()) {
        announced = true;
        observer.converged(statusOf(scheduler.statusSince(passBegan)));
      }
    }
    loop.completeMetConditions();
    if (loop.getAsLong() >= endTime()) {
      beginToStop();
    }
  }

  boolean hasGraph() {
    return graph != null;
  }

  /** The quiet that the converger waits for begins anew. */
  public void noteLoad() {
    lastLoad = loop.getAsLong();
  }

  boolean isConverged() {
    return graph != null
        && !loading
        && scheduler.isIdle()
        && !worldEvents.isBusy()
        && removals.waitNanos() == 0;
  }

  /** When the run ends if nothing happens before then. */
  private long endTime() {
    if (stopping) {
      return Long.MAX_VALUE;
    }
    long end = after(0, settings.maxRuntime());
    if (!isConverged()) {
      boolean once = settings.mode() == Settings.Mode.ONCE;
      return once && !loading && scheduler.waitsOnlyForLocks()
          ? Math.min(end, endOfLockWait())
          : end;
    }
    return settings.mode() == Settings.Mode.ONCE && settings.convergedTimeout().isEmpty()
        ? 0
        : Math.min(end, after(quietSince(), settings.convergedTimeout()));
  }

  /** One pass does not wait for a lock in a World that it could not reach. */
  private long endOfLockWait() {
    return worldEvents.neverAnswered()
        ? 0
        : jobRunner.claims.waitDeadline(scheduler.awaitedLocks());
  }

  private long quietSince() {
    return Math.max(scheduler.lastActivity(), lastLoad);
  }

  Duration quietTime() {
    return Duration.ofNanos(loop.getAsLong() - quietSince());
  }

  private static long after(long start, Optional<Duration> wait) {
    long nanos = wait.isPresent() ? TimeUnit.NANOSECONDS.convert(wait.get()) : Long.MAX_VALUE;
    return start + Math.min(nanos, Long.MAX_VALUE - start);
  }

  /** For other threads: the status at the first moment at which the condition holds. */
  Status statusWhen(BooleanSupplier condition) throws Failure, InterruptedException {
    return when(condition, this::status);
  }

  <T> T when(BooleanSupplier condition, Supplier<T> look) throws Failure, InterruptedException {
    List<T> seen = new ArrayList<>();
    EventLoop.await(loop.when(() -> condition.getAsBoolean() && seen.add(look.get())));
    return seen.getFirst();
  }

  private Status status() {
    return statusOf(scheduler.status());
  }

  private Status statusOf(List<Status.Entry> resources) {
    boolean converged = isConverged();
    for (Status.Entry resource : resources) {
      converged &= resource.state() != Status.State.PENDING || resource.paused();
      converged &= resource.state() != Status.State.WAITING;
    }
    Optional<String> error = Optional.ofNullable(refusal == null ? null : refusal.getMessage());
    return new Status(
        loader.input().gapi().orElse(""),
        converged,
        error,
        resources,
        pauses.list(),
        catalog.plugins.reports(),
        worldState(),
        removals.held(),
        loader.waitingFor());
  }

  private Status.WorldState worldState() {
    List<String> held = jobRunner.claims.held(scheduler.heldLocks());
    List<String> awaited = namesOf(scheduler.awaitedLocks());
    Set<String> toExplain = new HashSet<>(held);
    toExplain.removeAll(namesOf(scheduler.heldLocks()));
    toExplain.addAll(awaited);
    return new Status.WorldState(
        world.choice().name(),
        world.hostname(),
        worldEvents.error(),
        worldEvents.problem(),
        skipped,
        graph != null && graph.hasUnusableExports(),
        held,
        awaited,
        jobRunner.claims.holdersOf(toExplain));
  }

  private static List<String> namesOf(List<ClusterLock> locks) {
    List<String> names = new ArrayList<>();
    for (ClusterLock lock : locks) {
      names.add(lock.name());
    }
    return names;
  }

  private void pauseForGapi(OpenGapi feed, Optional<String> reason) {
    loop.execute(() -> {
      if (!stopping) {
        pauses.setByGapi(feed, reason);
      }
    });
  }

  @Override
  public void loading() {
    loop.execute(() -> loading = true);
  }

  @Override
  public void unchanged() {
    loop.execute(() -> loading = false);
  }

  @Override
  public void loaded(
      Outline outline,
      CompiledGraph loaded,
      String scope,
      Scheduler.StoredState recalled,
      List<Pause> stored) {
    loop.execute(() -> {
      if (!stopping) {
        refusal = null;
        loading = false;
        journal.enter(scope, settings.noop());
        observer.switched(outline);
        putInForce(loaded, loaded.notes());
        pauses.restore(stored);
        scheduler.switchTo(loaded, recalled);
      }
    });
  }

  @Override
  public void rebound(CompiledGraph rebound) {
    loop.execute(() -> {
      if (!stopping) {
        boolean known = graph != null && graph.notes().equals(rebound.notes());
        putInForce(rebound, known ? List.of() : rebound.notes());
        scheduler.rebind(rebound);
      }
    });
  }

  @Override
  public void removals(RemovalPolicy.Decision decision) {
    loop.execute(() -> {
      Status.Held held = decision.held().orElse(null);
      if (held != null
          && !held.reason().equals(removals.held().map(Status.Held::reason).orElse(""))) {
        String approval =
            settings.mode() == Settings.Mode.ONCE ? "--approve-removals" : "tend:approve";
        String cure =
            held.approvable() ? "; see them with tend plan, and release them with " + approval : "";
        observer.log(Observer.Level.WARN, "", "removals are held, because " + held.reason() + cure);
      }
      removals = decision;
      for (ResourceId purger : decision.recheck()) {
        scheduler.recheckIfPresent(purger);
      }
    });
  }

  @Override
  public void patched(GraphPatch patch) {
    loop.execute(() -> {
      if (!stopping) {
        scheduler.patch(patch);
      }
    });
  }

  @Override
  public void skipped(List<String> reasons) {
    loop.execute(() -> {
      Set<String> known = new HashSet<>(skipped);
      for (String reason : reasons) {
        if (!known.contains(reason)) {
          observer.log(Observer.Level.WARN, "", reason);
        }
      }
      skipped = reasons;
    });
  }

  private void putInForce(CompiledGraph next, List<Problem> notes) {
    graph = next;
    passBegan = announced ? loop.getAsLong() : passBegan;
    announced = false;
    site.putInForce(next);
    for (Problem note : notes) {
      observer.log(Observer.Level.WARN, "", note.toString());
    }
  }

  @Override
  public void refused(InvalidGraphException problems, boolean fatal) {
    // A copy, since the original's stack trace would keep a replaced GAPI's classes loaded.
    loop.execute(() -> refuse(new InvalidGraphException(problems.problems()), fatal));
  }

  public void refuse(InvalidGraphException problems, boolean fatal) {
    if (stopping) {
      return;
    }
    refusal = problems;
    loading = false;
    noteLoad();
    if (graph == null || fatal) {
      beginToStop();
    } else {
      observer.rejected(problems.problems());
    }
  }

  @Override
  public void stop() {
    loop.execute(this::beginToStop);
  }

  @Override
  public void cancel() {
    stop();
    loop.execute(scheduler::cancel);
  }

  @Override
  public void abandon() {
    cancel();
    loop.execute(() -> abandoned = true);
  }

  private void beginToStop() {
    stopping = true;
    scheduler.stop();
  }

  /** Ends each part, whatever becomes of the others. Returns whether it was interrupted. */
  private boolean shutDown() {
    boolean interrupted = false;
    for (Part part : Part.values()) {
      try {
        switch (part) {
          case GAPI -> loader.stop();
          case WATCHES -> jobRunner.closeWatches();
          case PROVIDERS -> site.providers.closeAll().join();
          case WORLD -> leaveWorld();
          case LEDGER -> journal.close();
          case PREFIX -> site.prefix.close();
        }
      } catch (InterruptedException e) {
        interrupted = true;
      } catch (IOException e) {
        observer.log(Observer.Level.WARN, "", "while stopping: " + FailureMessages.of(e).message());
      }
    }
    return interrupted;
  }

  private void leaveWorld() {
    worldEvents.stop();
    world.close();
  }

  private enum Part {
    GAPI,
    WATCHES,
    PROVIDERS,
    WORLD,
    LEDGER,
    PREFIX
  }
}
