package dev.tend.engine.run;

import dev.tend.api.Failure;
import dev.tend.api.graph.Graph;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.engine.Input;
import dev.tend.engine.Outline;
import dev.tend.engine.Pause;
import dev.tend.engine.compile.CompiledGraph;
import dev.tend.engine.compile.Patch;
import dev.tend.engine.schedule.Scheduler;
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
final class Loader {
  private static final long SECONDS_TO_END = 3;

  /** Hears of each load. It must only post. */
  interface Listener {
    void loading();

    /** The load found what was there before. */
    void unchanged();

    /** The runnable graph has the removals too. The scope is what refreshes are filed under. */
    void loaded(
        Outline graph,
        CompiledGraph runnable,
        String scope,
        Scheduler.Recalled recalled,
        List<Pause> pauses);

    void removals(Sweeper.Decision decision);

    void rebound(CompiledGraph graph);

    void patched(Patch patch);

    /** These exports are collected, but cannot be used. */
    void skipped(List<String> reasons);

    /** After a fatal problem, no more graphs come. */
    void refused(InvalidGraphException problems, boolean fatal);
  }

  /** A GAPI on trial. Its verdict is null if it has taken over. */
  private record Trial(
      Follower follower, CompletableFuture<@Nullable InvalidGraphException> verdict) {}

  private final Function<Input, Feed> feeds;
  private final InForce inForce;
  private final Listener listener;
  private volatile Follower active;
  private volatile @Nullable Trial trial;
  private volatile boolean stopped;
  private @Nullable String lastError;

  Loader(Input input, Function<Input, Feed> feeds, InForce inForce, Listener listener) {
    this.feeds = feeds;
    this.inForce = inForce;
    this.listener = listener;
    active = new Follower(feeds.apply(input), this);
  }

  void start() {
    active.start();
  }

  Input input() {
    return active.feed.input();
  }

  /** Why the next graph is not being loaded yet, if a writer keeps it waiting. */
  Optional<String> waitingFor() {
    Trial open = trial;
    return active
        .feed
        .waitingFor()
        .or(() -> open == null ? Optional.empty() : open.follower.feed.waitingFor());
  }

  void readAgain(Runnable then) {
    active.readAgain(then);
  }

  /** Ends any load under way, and closes the GAPI. */
  void stop() throws InterruptedException {
    stopped = true;
    inForce.stop();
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
  void load(Follower from, boolean signalled) throws InterruptedException {
    announce(from);
    try {
      offer(from, inForce.read(from.feed), signalled);
    } catch (InvalidGraphException e) {
      refuseIfNew(from, e, signalled);
    } catch (Failure e) {
      refuseIfNew(from, new InvalidGraphException(Place.NOWHERE, e.message()), signalled);
    }
  }

  /** For first contact or new hosts: a graph that used the World is read again, watched or not. */
  void readAgainIfBlind() throws InterruptedException {
    Follower from = active;
    if (from.feed.usedWorld()) {
      CountDownLatch read = new CountDownLatch(1);
      from.force();
      from.readAgain(read::countDown);
      read.await();
    }
  }

  private synchronized void announce(Follower from) {
    if (from.equals(active)) {
      listener.loading();
      inForce.reading();
    }
  }

  private synchronized void offer(Follower from, Graph graph, boolean signalled)
      throws InvalidGraphException, Failure, InterruptedException {
    Trial tried = trialOf(from);
    if (tried == null && !from.equals(active)) {
      return;
    }
    if (!signalled && lastError == null && inForce.isMadeFrom(graph)) {
      inForce.notReplaced(false);
      listener.unchanged();
      return;
    }
    inForce.replace(graph, from.feed, active.feed);
    lastError = null;
    if (tried != null) {
      active.stop();
      active = from;
      trial = null;
      tried.verdict.complete(null);
    }
  }

  private synchronized void refuseIfNew(
      Follower from, InvalidGraphException problems, boolean signalled) {
    if (!signalled && from.equals(active) && Objects.equals(problems.getMessage(), lastError)) {
      inForce.notReplaced(true);
      listener.unchanged();
    } else {
      refuse(from, problems, false);
    }
  }

  synchronized void refuse(Follower from, InvalidGraphException problems, boolean fatal) {
    Trial tried = trialOf(from);
    if (tried != null) {
      trial = null;
      tried.verdict.complete(problems);
    } else if (from.equals(active)) {
      lastError = problems.getMessage();
      inForce.notReplaced(true);
      listener.refused(problems, fatal);
    }
  }

  private @Nullable Trial trialOf(Follower follower) {
    Trial open = trial;
    return open != null && open.follower.equals(follower) ? open : null;
  }

  void switchTo(Input input) throws Failure, InvalidGraphException, InterruptedException {
    Input named =
        new Input(input.gapi(), input.arguments(), input.hostname().or(() -> input().hostname()));
    Trial tried = new Trial(new Follower(feeds.apply(named), this), new CompletableFuture<>());
    begin(tried);
    try {
      InvalidGraphException problems = Loop.await(tried.verdict);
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
  synchronized CompletableFuture<?> rebind() throws InterruptedException {
    inForce.rebind();
    Trial open = trial;
    if (open != null && open.follower.feed.isOutdated()) {
      refuse(
          open.follower,
          new InvalidGraphException(Place.NOWHERE, "the GAPI was replaced meanwhile; try again"),
          false);
    }
    Follower old = active;
    if (stopped || !old.feed.isOutdated()) {
      if (lastError != null) {
        // The new code may be what the refused graph needed.
        old.readAgain(() -> {});
      }
      return CompletableFuture.completedFuture(true);
    }
    old.stop();
    if (old.feed.watching() || !inForce.exists()) {
      active = new Follower(feeds.apply(old.feed.input()), this);
      active.feed.countFirstSignalAsPoke();
      active.start();
    }
    return old.ended;
  }
}
