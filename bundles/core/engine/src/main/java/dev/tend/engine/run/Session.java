package dev.tend.engine.run;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Problem;
import dev.tend.api.machine.Machine;
import dev.tend.engine.Observer;
import dev.tend.engine.Run;
import dev.tend.engine.Settings;
import dev.tend.engine.Status;
import dev.tend.engine.compile.CompiledGraph;
import dev.tend.engine.schedule.Scheduler;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The event loop of one run, and the converger that ends it. Other threads only post to it. */
final class Session implements Run, Loader.Listener, Executor, LongSupplier {
  private final BlockingQueue<Runnable> events = new LinkedBlockingQueue<>();
  private final long origin = System.nanoTime();
  private final Settings settings;
  private final Observer observer;
  private final Site site;
  private final Journal journal;
  private final Loader loader;
  private final Workers workers;
  private final Scheduler scheduler;

  private @Nullable CompiledGraph graph;
  private @Nullable InvalidGraphException refusal;
  private long lastLoad;
  private boolean loading = true;
  private boolean announced;
  private boolean stopping;
  private boolean abandoned;

  Session(
      Settings settings,
      Prefix prefix,
      Feed feed,
      Journal journal,
      Machine machine,
      Observer observer) {
    this.settings = settings;
    this.observer = observer;
    this.journal = journal;
    site = new Site(machine, prefix, observer, this);
    loader = new Loader(feed, journal, settings, this);
    boolean watches = settings.mode() != Settings.Mode.ONCE;
    Scheduler.Policy policy = new Scheduler.Policy(watches, settings.noop(), settings.semaphore());
    workers = new Workers(policy, this, site, journal);
    scheduler = workers.scheduler();
  }

  /** The scheduler's clock. */
  @Override
  public long getAsLong() {
    return System.nanoTime() - origin;
  }

  @Override
  public void execute(Runnable event) {
    events.add(event);
  }

  @Override
  public Status execute() throws InvalidGraphException {
    boolean interrupted = false;
    try {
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
      if (shutDown() || interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private void turn() throws InterruptedException {
    long wait = Math.min(scheduler.nextDue(), endTime()) - getAsLong();
    Runnable first = events.poll(wait, TimeUnit.NANOSECONDS);
    if (first != null) {
      List<Runnable> batch = new ArrayList<>();
      batch.add(first);
      events.drainTo(batch);
      for (Runnable event : batch) {
        event.run();
      }
    }
    scheduler.advance();
    if (graph != null && !announced && !stopping) {
      observer.progress(scheduler.settledCount(), scheduler.runningCount(), graph.steps().size());
      if (isConverged()) {
        announced = true;
        observer.converged(status());
      }
    }
    if (getAsLong() >= endTime()) {
      beginToStop();
    }
  }

  private boolean isConverged() {
    return graph != null && !loading && scheduler.isIdle();
  }

  /** When the run ends if nothing happens before then. */
  private long endTime() {
    if (stopping) {
      return Long.MAX_VALUE;
    }
    long end = after(0, settings.maxRuntime());
    if (!isConverged()) {
      return end;
    }
    long quietSince = Math.max(scheduler.lastActivity(), lastLoad);
    return settings.mode() == Settings.Mode.ONCE
        ? 0
        : Math.min(end, after(quietSince, settings.convergedTimeout()));
  }

  private static long after(long start, Optional<Duration> wait) {
    long nanos = wait.isPresent() ? TimeUnit.NANOSECONDS.convert(wait.get()) : Long.MAX_VALUE;
    return start + Math.min(nanos, Long.MAX_VALUE - start);
  }

  private Status status() {
    List<Status.Entry> resources = scheduler.census();
    boolean converged = isConverged();
    for (Status.Entry resource : resources) {
      converged &= resource.state() != Status.State.PENDING;
    }
    Optional<String> error = Optional.ofNullable(refusal == null ? null : refusal.getMessage());
    return new Status(converged, error, resources);
  }

  @Override
  public void loading() {
    execute(() -> loading = true);
  }

  @Override
  public void loaded(CompiledGraph loaded, Scheduler.Recalled recalled) {
    execute(() -> switchTo(loaded, recalled));
  }

  private void switchTo(CompiledGraph loaded, Scheduler.Recalled recalled) {
    if (stopping) {
      return;
    }
    graph = loaded;
    refusal = null;
    loading = false;
    announced = false;
    site.putInForce(loaded);
    journal.enter(loaded.name(), settings.noop());
    observer.switched(loaded);
    for (Problem note : loaded.notes()) {
      observer.log(Observer.Level.WARN, "", note.toString());
    }
    scheduler.switchTo(loaded, recalled);
  }

  @Override
  public void refused(InvalidGraphException problems, boolean fatal) {
    execute(() -> refuse(problems, fatal));
  }

  private void refuse(InvalidGraphException problems, boolean fatal) {
    if (stopping) {
      return;
    }
    refusal = problems;
    loading = false;
    lastLoad = getAsLong();
    if (graph == null || fatal) {
      beginToStop();
    } else {
      observer.rejected(problems.problems());
    }
  }

  @Override
  public void stop() {
    execute(this::beginToStop);
  }

  @Override
  public void cancel() {
    stop();
    execute(scheduler::cancel);
  }

  @Override
  public void abandon() {
    cancel();
    execute(() -> abandoned = true);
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
          case WATCHES -> workers.endWatches();
          case LEDGER -> journal.close();
          case PREFIX -> site.prefix.close();
        }
      } catch (InterruptedException e) {
        interrupted = true;
      } catch (IOException e) {
        observer.log(Observer.Level.WARN, "", "while stopping: " + Failures.of(e).message());
      }
    }
    return interrupted;
  }

  private enum Part {
    GAPI,
    WATCHES,
    LEDGER,
    PREFIX
  }
}
