package dev.tend.engine.run;

import dev.tend.api.Failure;
import dev.tend.api.graph.Graph;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.ResourceId;
import dev.tend.engine.Input;
import dev.tend.engine.Outline;
import dev.tend.engine.Pause;
import dev.tend.engine.compile.CompiledGraph;
import dev.tend.engine.compile.Compiler;
import dev.tend.engine.compile.Offers;
import dev.tend.engine.compile.Patch;
import dev.tend.engine.compile.Purpose;
import dev.tend.engine.schedule.Scheduler;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Decides which graph is next: from the GAPI in use, from another that is to take its place, or the
 * same one bound to other kinds. It works on its callers' threads, one at a time, so that the graph
 * in force goes on being repaired.
 */
final class Loader {
  private static final long SECONDS_TO_END = 3;

  /** Hears of each load. It must only post. */
  interface Listener {
    void loading();

    /** The load found what was there before. */
    void unchanged();

    /** The scope is what the ledger files the graph's records under. */
    void loaded(CompiledGraph graph, String scope, Scheduler.Recalled recalled, List<Pause> pauses);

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
  private final Catalog catalog;
  private final Journal journal;
  private final Exchange exchange;
  private final Purpose purpose;
  private final Listener listener;
  private volatile Follower active;
  private volatile @Nullable Trial trial;
  private volatile boolean stopped;
  private @Nullable CompiledGraph latest;
  private @Nullable String lastError;

  /** Once the GAPI has been switched, a graph's name no longer chooses the scope. */
  private @Nullable String keptScope;

  Loader(
      Input input,
      Function<Input, Feed> feeds,
      Catalog catalog,
      Journal journal,
      Exchange exchange,
      Purpose purpose,
      Listener listener) {
    this.feeds = feeds;
    this.catalog = catalog;
    this.journal = journal;
    this.exchange = exchange;
    this.purpose = purpose;
    this.listener = listener;
    active = new Follower(feeds.apply(input), this);
  }

  void start() {
    active.start();
  }

  Input input() {
    return active.feed.input();
  }

  void readAgain(Runnable then) {
    active.readAgain(then);
  }

  /** Ends any load under way, and closes the GAPI. */
  void stop() throws InterruptedException {
    stopped = true;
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
      exchange.prepare();
      Graph graph = from.feed.read(purpose);
      offer(from, meetsWorld(from.feed, graph) ? from.feed.read(purpose) : graph, signalled);
    } catch (InvalidGraphException e) {
      refuseIfNew(from, e, signalled);
    } catch (Failure e) {
      refuseIfNew(from, new InvalidGraphException(Place.NOWHERE, e.message()), signalled);
    }
  }

  /** Waits for the World if a first graph needs it. Tells whether to read the graph again. */
  private synchronized boolean meetsWorld(Feed feed, Graph graph)
      throws InvalidGraphException, Failure, InterruptedException {
    if (latest != null || !exchange.shouldMeet(feed, graph)) {
      return false;
    }
    String hostname = feed.hostnameOf(graph);
    // A graph that is refused must not start a server or join a cluster.
    var _ = feed.compile(graph, new Offers(hostname), purpose);
    exchange.meet(hostname);
    return feed.usedWorld();
  }

  /** For first contact: a graph that was made without it is read again, watched or not. */
  void readAgainIfBlind() throws InterruptedException {
    Follower from = active;
    if (from.feed.usedWorld()) {
      CountDownLatch read = new CountDownLatch(1);
      from.force();
      from.readAgain(read::countDown);
      read.await();
    }
  }

  /** Follows the exports that have changed. */
  synchronized void collect() throws InterruptedException {
    CompiledGraph graph = latest;
    if (graph == null || stopped || !graph.collects()) {
      return;
    }
    Set<ResourceId> changed = exchange.news();
    Patch patch = changed == null ? null : graph.patch(changed);
    if (changed != null && patch == null) {
      rebound(Compiler.recollect(graph, catalog, exchange.offers()));
    } else if (patch != null && !patch.isEmpty()) {
      listener.patched(patch);
    }
    caughtUp();
  }

  private void rebound(CompiledGraph graph) {
    latest = graph;
    listener.rebound(graph);
  }

  private void caughtUp() {
    CompiledGraph graph = Objects.requireNonNull(latest);
    List<String> skipped = new ArrayList<>(graph.skipped());
    if (graph.collects()) {
      skipped.addAll(exchange.offers().malformed());
    }
    exchange.caughtUp();
    listener.skipped(skipped);
  }

  /** The graph in force, with what it has collected since it was compiled. */
  synchronized Outline outline() throws Failure, InterruptedException {
    if (latest == null) {
      throw new Failure("no graph has loaded yet");
    }
    return latest.collects() ? Compiler.recollect(latest, catalog, exchange.offers()) : latest;
  }

  private synchronized void announce(Follower from) {
    if (from.equals(active)) {
      listener.loading();
    }
  }

  private synchronized void offer(Follower from, Graph graph, boolean signalled)
      throws InvalidGraphException, Failure, InterruptedException {
    Trial tried = trialOf(from);
    if (tried == null && !from.equals(active)) {
      return;
    }
    CompiledGraph previous = latest;
    if (!signalled && lastError == null && previous != null && previous.source().equals(graph)) {
      listener.unchanged();
      return;
    }
    Offers offers = exchange.offersFor(graph, from.feed.hostnameOf(graph));
    CompiledGraph compiled = from.feed.compile(graph, offers, purpose);
    if (previous != null) {
      active.feed.requireSameHost(previous, from.feed, compiled);
    }
    String kept =
        keptScope == null && tried != null && previous != null ? previous.name() : keptScope;
    String scope = kept == null ? compiled.name() : kept;
    Scheduler.Recalled recalled = journal.recall(scope, compiled);
    List<Pause> pauses = previous == null ? journal.pauses() : List.of();
    exchange.enter(from.feed, compiled);
    listener.loaded(compiled, scope, recalled, pauses);
    latest = compiled;
    caughtUp();
    lastError = null;
    keptScope = kept;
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
    catalog.forgetWithdrawn();
    if (latest != null && !stopped) {
      CompiledGraph rebound = Compiler.rebind(latest, catalog, exchange.offers());
      if (rebound != null) {
        rebound(rebound);
        caughtUp();
      }
    }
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
    if (old.feed.watching() || latest == null) {
      active = new Follower(feeds.apply(old.feed.input()), this);
      active.feed.countFirstSignalAsPoke();
      active.start();
    }
    return old.ended;
  }
}
