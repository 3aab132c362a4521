package dev.tend.engine.load;

import dev.tend.api.Failure;
import dev.tend.api.graph.Graph;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.engine.Input;
import dev.tend.engine.Outline;
import dev.tend.engine.Pause;
import dev.tend.engine.compile.CompiledGraph;
import dev.tend.engine.compile.GraphPatch;
import dev.tend.engine.removal.RemovalPolicy;
import dev.tend.engine.schedule.Scheduler;
import dev.tend.engine.session.EventLoop;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Decides which GAPI the next graph comes from: the one in use, or another that is to take its
 * place. It works on its callers' threads, one at a time, so that the graph in force goes on being
 * repaired.
 */
public final class GraphLoader {
  private static final long SECONDS_TO_END = 3;

  /** Hears of each load. It must only post. */
  public interface Listener {
    void loading();

    /** The load found what was there before. */
    void unchanged();

    /** The runnable graph has the removals too. The scope is what refreshes are filed under. */
    void loaded(
        Outline graph,
        CompiledGraph runnable,
        String scope,
        Scheduler.StoredState recalled,
        List<Pause> pauses);

    void removals(RemovalPolicy.Decision decision);

    void rebound(CompiledGraph graph);

    void patched(GraphPatch patch);

    /** These exports are collected, but cannot be used. */
    void skipped(List<String> reasons);

    /** After a fatal problem, no more graphs come. */
    void refused(InvalidGraphException problems, boolean fatal);
  }

  /** A GAPI on trial. Its verdict is null if it has taken over. */
  private record Trial(
      GapiThread follower, CompletableFuture<@Nullable InvalidGraphException> verdict) {}

  private final Function<Input, OpenGapi> feeds;
  private final ActiveGraph activeGraph;
  private final Listener listener;
  private volatile GapiThread active;
  private volatile @Nullable Trial trial;
  private volatile boolean stopped;
  private @Nullable String lastError;

  public GraphLoader(
      Input input, Function<Input, OpenGapi> feeds, ActiveGraph activeGraph, Listener listener) {
    this.feeds = feeds;
    this.activeGraph = activeGraph;
    this.listener = listener;
    active = new GapiThread(feeds.apply(input), this);
  }

  public void start() {
    active.start();
  }

  public Input input() {
    return active.feed.input();
  }

  /** Why the next graph is not being loaded yet, if a writer keeps it waiting. */
  public Optional<String> waitingFor() {
    Trial open = trial;
    return active
        .feed
        .waitingFor()
        .or(() -> open == null ? Optional.empty() : open.follower.feed.waitingFor());
  }

  public void readAgain(Runnable then) {
    active.readAgain(then);
  }

  /** Ends any load under way, and closes the GAPI. */
  public void stop() throws InterruptedException {
    stopped = true;
    activeGraph.stop();
    Trial open = trial;
    if (open != null) {
      open.verdict.complete(new InvalidGraphException(Place.NOWHERE, "Tend has stopped"));
    }
    active.stop();
    try {
      active.ended.get(SECONDS_TO_END, TimeUnit.SECONDS);
    } catch (ExecutionException | TimeoutException _) {
      // Its thread is a daemon, and can be left behind.
    }
  }

  /** Reads the follower's graph. Unless its GAPI signalled, only news is passed on. */
  void load(GapiThread from, boolean signalled) throws InterruptedException {
    announce(from);
    try {
      offer(from, activeGraph.read(from.feed), signalled);
    } catch (InvalidGraphException e) {
      refuseIfNew(from, e, signalled);
    } catch (Failure e) {
      refuseIfNew(from, new InvalidGraphException(Place.NOWHERE, e.message()), signalled);
    }
  }

  /** For first contact or new hosts: a graph that used the World is read again, watched or not. */
  public void readAgainIfBlind() throws InterruptedException {
    GapiThread from = active;
    if (from.feed.usedWorld()) {
      CountDownLatch read = new CountDownLatch(1);
      from.force();
      from.readAgain(read::countDown);
      read.await();
    }
  }

  private synchronized void announce(GapiThread from) {
    if (from.equals(active)) {
      listener.loading();
      activeGraph.reading();
    }
  }

  private synchronized void offer(GapiThread from, Graph graph, boolean signalled)
      throws InvalidGraphException, Failure, InterruptedException {
    Trial tried = trialOf(from);
    if (tried == null && !from.equals(active)) {
      return;
    }
    if (!signalled && lastError == null && activeGraph.isMadeFrom(graph)) {
      activeGraph.notReplaced(false);
      listener.unchanged();
      return;
    }
    activeGraph.replace(graph, from.feed, active.feed);
    lastError = null;
    if (tried != null) {
      active.stop();
      active = from;
      trial = null;
      tried.verdict.complete(null);
    }
  }

  private synchronized void refuseIfNew(
      GapiThread from, InvalidGraphException problems, boolean signalled) {
    if (!signalled && from.equals(active) && Objects.equals(problems.getMessage(), lastError)) {
      activeGraph.notReplaced(true);
      listener.unchanged();
    } else {
      refuse(from, problems, false);
    }
  }

  synchronized void refuse(GapiThread from, InvalidGraphException problems, boolean fatal) {
    Trial tried = trialOf(from);
    if (tried != null) {
      trial = null;
      tried.verdict.complete(problems);
    } else if (from.equals(active)) {
      lastError = problems.getMessage();
      activeGraph.notReplaced(true);
      listener.refused(problems, fatal);
    }
  }

  private @Nullable Trial trialOf(GapiThread follower) {
    Trial open = trial;
    return open != null && open.follower.equals(follower) ? open : null;
  }

  public void switchTo(Input input) throws Failure, InvalidGraphException, InterruptedException {
    Input named =
        new Input(input.gapi(), input.arguments(), input.hostname().or(() -> input().hostname()));
    Trial tried = new Trial(new GapiThread(feeds.apply(named), this), new CompletableFuture<>());
    begin(tried);
    try {
      InvalidGraphException problems = EventLoop.await(tried.verdict);
      if (problems != null) {
        throw problems;
      }
    } finally {
      end(tried);
    }
  }

  private synchronized void begin(Trial tried) throws Failure {
    if (trial != null) {
      throw new Failure("another switch is under way; wait for it, or interrupt it");
    }
    trial = tried;
    if (stopped) {
      throw new Failure("Tend has stopped");
    }
    tried.follower.start();
  }

  private synchronized void end(Trial tried) {
    if (trialOf(tried.follower) != null) {
      trial = null;
    }
    if (stopped || !tried.follower.equals(active)) {
      tried.follower.stop();
    }
  }

  /** Moves to the kinds and GAPIs that serve now. Completes once a replaced GAPI is closed. */
  public synchronized CompletableFuture<?> rebind() throws InterruptedException {
    activeGraph.rebind();
    Trial open = trial;
    if (open != null && open.follower.feed.isOutdated()) {
      refuse(
          open.follower,
          new InvalidGraphException(Place.NOWHERE, "the GAPI was replaced meanwhile; try again"),
          false);
    }
    GapiThread old = active;
    if (stopped || !old.feed.isOutdated()) {
      if (lastError != null) {
        // The new code may be what the refused graph needed.
        old.readAgain(() -> {});
      }
      return CompletableFuture.completedFuture(true);
    }
    old.stop();
    if (old.feed.watching() || !activeGraph.exists()) {
      active = new GapiThread(feeds.apply(old.feed.input()), this);
      active.feed.countFirstSignalAsPoke();
      active.start();
    }
    return old.ended;
  }
}
