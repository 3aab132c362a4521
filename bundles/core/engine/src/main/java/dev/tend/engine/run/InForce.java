package dev.tend.engine.run;

import dev.tend.api.Failure;
import dev.tend.api.graph.Graph;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.ResourceId;
import dev.tend.api.graph.Sharing;
import dev.tend.engine.Outline;
import dev.tend.engine.Pause;
import dev.tend.engine.Settings;
import dev.tend.engine.Status;
import dev.tend.engine.compile.CompiledGraph;
import dev.tend.engine.compile.Compiler;
import dev.tend.engine.compile.Offers;
import dev.tend.engine.compile.Patch;
import dev.tend.engine.compile.Purpose;
import dev.tend.engine.compile.Removal;
import dev.tend.engine.compile.Waiters;
import dev.tend.engine.plan.Executable;
import dev.tend.engine.plan.Proposal;
import dev.tend.engine.plan.SavedPlan;
import dev.tend.engine.schedule.Scheduler;
import dev.tend.engine.spi.Memo;
import dev.tend.engine.spi.Scope;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The graph in force, apart from the scheduler's thread: compiles the next one, and keeps this one
 * up to date with the kinds, the exports and the ledger. It works on its callers' threads.
 */
final class InForce {
  private final Catalog catalog;
  private final Journal journal;
  private final Site site;
  private final Settings settings;
  private final Course course;
  private final Loader.Listener listener;
  private final Exchange exchange;
  private final Sweeper sweeper;
  private final Purpose purpose;
  private volatile boolean stopped;

  /** Without removals. */
  private @Nullable CompiledGraph latest;

  private Sweeper.Decision decision = Sweeper.Decision.NOTHING;
  private @Nullable Scope scope;
  private boolean scopeIsFixed;
  private boolean needsWorld;
  private boolean reading;
  private boolean refused;
  private boolean alarmIsSet;

  InForce(
      Catalog catalog,
      Journal journal,
      Site site,
      Settings settings,
      Course course,
      Loader.Listener listener) {
    this.catalog = catalog;
    this.journal = journal;
    this.site = site;
    this.settings = settings;
    this.course = course;
    this.listener = listener;
    exchange = new Exchange(site.world, settings);
    sweeper = new Sweeper(site.books, catalog, settings);
    purpose = settings.mode() == Settings.Mode.ONCE ? Purpose.APPLY : Purpose.RUN;
    SavedPlan saved = course.saved();
    scope = saved == null ? null : saved.premises().scope();
    scopeIsFixed = saved != null;
  }

  void stop() {
    stopped = true;
  }

  synchronized boolean exists() {
    return latest != null;
  }

  /** Asks a feed for its graph. A first one that needs the World waits for that. */
  Graph read(Feed feed) throws InvalidGraphException, Failure, InterruptedException {
    exchange.prepare();
    Graph graph = feed.read(purpose);
    if (settings.removals().destroy()) {
      return new Graph(graph.name(), graph.hostname(), List.of(), List.of(), Sharing.NONE);
    }
    return meetsWorld(feed, graph) ? feed.read(purpose) : graph;
  }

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

  synchronized boolean isMadeFrom(Graph graph) {
    return latest != null && latest.source().equals(graph);
  }

  /** The GAPI in use has begun a load. */
  synchronized void reading() {
    reading = true;
  }

  /** That load has put no new graph in force. */
  synchronized void notReplaced(boolean failed) {
    reading = false;
    refused = failed;
    review();
  }

  /**
   * Compiles a graph, and puts it in force. It comes from the active feed, or from its successor.
   */
  synchronized void replace(Graph graph, Feed from, Feed active)
      throws InvalidGraphException, Failure, InterruptedException {
    CompiledGraph previous = latest;
    CompiledGraph compiled =
        from.compile(graph, exchange.offersFor(graph, from.hostnameOf(graph)), purpose);
    if (previous != null) {
      active.requireSameHost(previous, from, compiled);
    }
    boolean fixed = scopeIsFixed || (!from.equals(active) && !active.isIdle());
    Scope next =
        fixed && scope != null
            ? scope
            : new Scope(graph.name(), settings.source().orElse(from.origin()));
    site.books.prepare(compiled);
    Scheduler.Recalled recalled = journal.recall(next.graph(), compiled);
    List<Pause> pauses = previous == null ? journal.ledger.pauses() : List.of();
    site.books.enter(next, compiled, settings.removals().adopt());
    needsWorld = from.usedWorld() || compiled.collects();
    reading = false;
    refused = false;
    sweeper.disturb();
    decision = sweeper.decide(compiled, doubt());
    requireApproval();
    exchange.enter(from, compiled);
    var _ = site.books.save();
    latest = compiled;
    scope = next;
    scopeIsFixed = fixed;
    if (previous == null) {
      mentionStrays();
    }
    listener.removals(decision);
    listener.loaded(compiled, runnable(compiled), next.graph(), recalled, pauses);
    caughtUp();
    // An action that is just beginning may yet make a record of something that has now gone.
    if (settings.mode() != Settings.Mode.ONCE
        && (decision.waitNanos() > 0 || (previous != null && previous.isUndoable()))) {
      setAlarm();
    }
  }

  /** One pass cannot be approved later, so it does nothing at all. */
  private void requireApproval() throws Failure {
    Status.Held held = decision.held().orElse(null);
    if (held != null && held.approvable() && settings.mode() == Settings.Mode.ONCE) {
      throw new Failure(
          held.reason()
              + ", so nothing was changed; see them with tend plan, then give --approve-removals");
    }
  }

  private void mentionStrays() {
    List<Memo> strays = site.books.isEmpty() ? List.of() : site.books.strays();
    if (!strays.isEmpty()) {
      Memo first = strays.getFirst();
      site.warnings.once(
          "a graph of this name from %s has left %s%s, which this one does not declare; give --adopt to undo that"
              .formatted(
                  first.scope().source(),
                  first.id(),
                  strays.size() > 1 ? " and " + (strays.size() - 1) + " more" : ""));
    }
  }

  private @Nullable String doubt() {
    if (refused) {
      return "the graph has failed to load";
    }
    return needsWorld && !exchange.answers() ? "the World is unreachable" : null;
  }

  /** What the scheduler is given. */
  private CompiledGraph runnable(CompiledGraph graph) throws InterruptedException {
    CompiledGraph whole = Waiters.extend(graph, decision.released(), catalog);
    Proposal decided = course.decided();
    return decided == null
        ? whole
        : Executable.of(decided.executionOf(whole), whole, site.providers);
  }

  private void setAlarm() {
    if (!alarmIsSet) {
      alarmIsSet = true;
      CompletableFuture.delayedExecutor(
              sweeper.untilQuiet(), TimeUnit.NANOSECONDS, Thread::startVirtualThread)
          .execute(this::ring);
    }
  }

  private synchronized void ring() {
    alarmIsSet = false;
    if (sweeper.untilQuiet() > 0) {
      setAlarm();
    } else {
      review();
    }
  }

  /** Releases or holds removals, after something that bears on that. */
  synchronized void review() {
    CompiledGraph graph = latest;
    if (graph == null || stopped || reading || settings.mode() == Settings.Mode.ONCE) {
      return;
    }
    Sweeper.Decision next = sweeper.decide(graph, doubt());
    try {
      if (numbersOf(next).equals(numbersOf(decision))) {
        decision = new Sweeper.Decision(decision.released(), next.held(), next.waitNanos());
        announceDecision();
      } else {
        rebound(upToDate(graph));
      }
    } catch (InterruptedException stopping) {
      Thread.currentThread().interrupt();
    }
  }

  /** Of those that are released and not done. */
  private Set<Long> numbersOf(Sweeper.Decision decided) {
    Set<Long> numbers = new HashSet<>();
    for (Removal removal : decided.released()) {
      if (site.books.current(removal.memo()) != null) {
        numbers.add(removal.memo().number());
      }
    }
    return numbers;
  }

  private void announceDecision() {
    listener.removals(decision);
    if (decision.waitNanos() > 0) {
      setAlarm();
    }
  }

  /** A record has been dropped, perhaps that of a removal which had failed and blocks others. */
  synchronized void forgotten() throws InterruptedException {
    if (latest != null && !stopped) {
      rebound(upToDate(latest));
    }
  }

  private CompiledGraph upToDate(CompiledGraph graph) throws InterruptedException {
    return graph.collects() ? Compiler.recollect(graph, catalog, exchange.offers()) : graph;
  }

  /** Gives the removals that it has released. */
  synchronized List<ResourceId> approve() throws Failure {
    Status.Held held = decision.held().orElseThrow(() -> new Failure("no removal is held"));
    if (!held.approvable()) {
      throw new Failure("approval would not help, because " + held.reason());
    }
    sweeper.approve();
    review();
    return held.resources();
  }

  /** Follows the exports that have changed. */
  synchronized void collect() throws InterruptedException {
    CompiledGraph graph = latest;
    if (graph == null || stopped || !graph.collects() || course.decided() != null) {
      return;
    }
    Set<ResourceId> changed = exchange.news();
    if (changed == null) {
      caughtUp();
      return;
    }
    Patch patch = decision.released().isEmpty() ? graph.patch(changed) : null;
    if (patch == null) {
      rebound(upToDate(graph));
      return;
    }
    if (!patch.isEmpty()) {
      listener.patched(patch);
    }
    caughtUp();
  }

  /** Moves to the kinds that serve now. */
  synchronized void rebind() throws InterruptedException {
    catalog.forgetWithdrawn();
    CompiledGraph graph = latest;
    if (graph != null && !stopped) {
      CompiledGraph rebound = Compiler.rebind(graph, catalog, exchange.offers());
      if (rebound != null || !decision.equals(Sweeper.Decision.NOTHING)) {
        rebound(Objects.requireNonNullElse(rebound, graph));
      }
    }
  }

  private void rebound(CompiledGraph graph) throws InterruptedException {
    latest = graph;
    site.books.enter(Objects.requireNonNull(scope), graph, settings.removals().adopt());
    var _ = site.books.save();
    if (reading) {
      sweeper.disturb();
    }
    decision = sweeper.decide(graph, doubt());
    listener.rebound(runnable(graph));
    announceDecision();
    caughtUp();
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

  /** With what it has collected since it was compiled. */
  synchronized Outline outline() throws Failure, InterruptedException {
    if (latest == null) {
      throw new Failure("no graph has loaded yet");
    }
    return upToDate(latest);
  }
}
