package dev.tend.engine.load;

import dev.tend.api.Failure;
import dev.tend.api.graph.Declaration;
import dev.tend.api.graph.Graph;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.ResourceId;
import dev.tend.api.graph.Sharing;
import dev.tend.engine.Outline;
import dev.tend.engine.Pause;
import dev.tend.engine.Settings;
import dev.tend.engine.Status;
import dev.tend.engine.compile.CompileMode;
import dev.tend.engine.compile.CompiledGraph;
import dev.tend.engine.compile.GraphCompiler;
import dev.tend.engine.compile.GraphPatch;
import dev.tend.engine.compile.KnownExports;
import dev.tend.engine.compile.PendingUndo;
import dev.tend.engine.execute.Site;
import dev.tend.engine.plan.ComputedPlan;
import dev.tend.engine.plan.ExecutionSteps;
import dev.tend.engine.plan.SavedPlan;
import dev.tend.engine.purge.PathsInUse;
import dev.tend.engine.record.LedgerAccess;
import dev.tend.engine.removal.RemovalPolicy;
import dev.tend.engine.schedule.Scheduler;
import dev.tend.engine.spi.GraphScope;
import dev.tend.engine.undo.UndoSteps;
import dev.tend.engine.world.sync.ExportExchange;
import java.nio.file.Path;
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
public final class ActiveGraph {
  private final PluginCatalog catalog;
  private final LedgerAccess journal;
  private final Site site;
  private final Settings settings;
  private final RunGoal goal;
  private final GraphLoader.Listener listener;
  private final ExportExchange exchange;
  private final RemovalPolicy removalPolicy;
  private final UndoScopeSelector scopes;
  private final CompileMode mode;
  private volatile boolean stopped;

  /** Without removals. */
  private @Nullable CompiledGraph latest;

  private RemovalPolicy.Decision decision = RemovalPolicy.Decision.NOTHING;
  private @Nullable GraphScope scope;
  private Set<Path> graphFiles = Set.of();
  private boolean scopeIsFixed;
  private boolean needsWorld;
  private boolean reading;
  private boolean refused;
  private boolean alarmIsSet;

  public ActiveGraph(
      PluginCatalog catalog,
      LedgerAccess journal,
      Site site,
      Settings settings,
      RunGoal goal,
      GraphLoader.Listener listener) {
    this.catalog = catalog;
    this.journal = journal;
    this.site = site;
    this.settings = settings;
    this.goal = goal;
    this.listener = listener;
    exchange = new ExportExchange(site.world, settings);
    removalPolicy = site.removalPolicy;
    scopes = new UndoScopeSelector(site, settings, goal.plans());
    mode = settings.mode() == Settings.Mode.ONCE ? CompileMode.APPLY : CompileMode.RUN;
    SavedPlan saved = goal.saved();
    scope = saved == null ? null : saved.preconditions().scope();
    scopeIsFixed = saved != null;
    removalPolicy.reviewWith(this::review);
  }

  void stop() {
    stopped = true;
  }

  synchronized boolean exists() {
    return latest != null;
  }

  /** Asks a feed for its graph. A first one that needs the World waits for that. */
  Graph read(OpenGapi feed) throws InvalidGraphException, Failure, InterruptedException {
    exchange.prepare();
    Graph graph = feed.read(mode);
    if (settings.removals().destroy()) {
      return new Graph(graph.name(), graph.hostname(), List.of(), List.of(), Sharing.NONE);
    }
    return meetsWorld(feed, graph) ? feed.read(mode) : graph;
  }

  private synchronized boolean meetsWorld(OpenGapi feed, Graph graph)
      throws InvalidGraphException, Failure, InterruptedException {
    if (latest != null || !exchange.shouldConnectFirst(feed, graph)) {
      return false;
    }
    String hostname = feed.hostnameOf(graph);
    // A graph that is refused must not start a server or join a cluster.
    var _ = feed.compile(graph, new KnownExports(hostname), mode);
    exchange.connect(hostname);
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
  synchronized void replace(Graph graph, OpenGapi from, OpenGapi active)
      throws InvalidGraphException, Failure, InterruptedException {
    CompiledGraph previous = latest;
    CompiledGraph compiled =
        from.compile(graph, exchange.offersFor(graph, from.hostnameOf(graph)), mode);
    if (previous != null) {
      active.requireSameHost(previous, from, compiled);
    }
    boolean fixed = scopeIsFixed || (!from.equals(active) && !active.isIdle());
    site.undoRecords.prepare(compiled);
    removalPolicy.prepare(compiled);
    GraphScope next = fixed && scope != null ? scope : scopes.choose(graph, from);
    Scheduler.StoredState recalled = journal.recall(next.graph(), compiled);
    List<Pause> pauses = previous == null ? journal.ledger.pauses() : List.of();
    boolean usesWorld = from.usedWorld() || compiled.collects();
    boolean adopt = settings.removals().adopt();
    if (settings.mode() == Settings.Mode.ONCE
        && !settings.removals().approved()
        && (!usesWorld || exchange.isReachable())) {
      removalPolicy.requireApproval(compiled, site.undoRecords.goneUnder(next, compiled, adopt));
    }
    exchange.publish(from, compiled);

    // Nothing above has changed any state, and nothing below refuses the graph.
    journal.recalled(next.graph());
    if (previous == null || refused || !next.equals(scope) || !isEqual(previous.source(), graph)) {
      removalPolicy.restartQuietTime();
    }
    site.undoRecords.enter(next, compiled, adopt);
    SavedPlan saved = goal.saved();
    graphFiles = saved == null ? from.inputs() : saved.preconditions().graphFiles();
    enterPurges(compiled);
    needsWorld = usesWorld;
    reading = false;
    refused = false;
    decision = removalPolicy.decide(compiled, doubt());
    var _ = site.undoRecords.save();
    latest = compiled;
    scope = next;
    scopeIsFixed = fixed;
    if (previous == null) {
      scopes.warnOfOtherSources();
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

  /** Where a resource is written does not count, so an edited comment makes no difference. */
  private static boolean isEqual(Graph one, Graph other) {
    if (one.resources().size() != other.resources().size()) {
      return false;
    }
    for (int i = 0; i < one.resources().size(); i++) {
      Declaration mine = one.resources().get(i);
      Declaration theirs = other.resources().get(i);
      if (!mine.id().equals(theirs.id())
          || !mine.fields().equals(theirs.fields())
          || !mine.meta().equals(theirs.meta())) {
        return false;
      }
    }
    return true;
  }

  private void enterPurges(CompiledGraph graph) {
    removalPolicy.enter(graph);
    site.use(new PathsInUse(graph.steps(), graphFiles, catalog.plugins.deployFolder()));
  }

  /** The files and folders that the graph was read from. */
  public synchronized Set<Path> graphFiles() {
    return graphFiles;
  }

  private @Nullable String doubt() {
    if (refused) {
      return "the graph has failed to load";
    }
    return needsWorld && !exchange.isReachable() ? "the World is unreachable" : null;
  }

  /** What the scheduler is given. */
  private CompiledGraph runnable(CompiledGraph graph) throws InterruptedException {
    CompiledGraph whole = UndoSteps.addTo(graph, decision.released(), catalog);
    ComputedPlan decided = goal.decided();
    return decided == null
        ? whole
        : ExecutionSteps.of(decided.executionOf(whole), whole, site.providers);
  }

  private void setAlarm() {
    if (!alarmIsSet) {
      alarmIsSet = true;
      long wait = Math.max(removalPolicy.untilQuiet(), decision.waitNanos());
      CompletableFuture.delayedExecutor(wait, TimeUnit.NANOSECONDS, Thread::startVirtualThread)
          .execute(this::ring);
    }
  }

  private synchronized void ring() {
    alarmIsSet = false;
    review();
    if (!stopped && removalPolicy.untilQuiet() > 0) {
      setAlarm();
    }
  }

  /** Releases or holds removals, after something that bears on that. */
  public synchronized void review() {
    CompiledGraph graph = latest;
    boolean onePass = settings.mode() == Settings.Mode.ONCE;
    if (graph == null || stopped || (reading && !onePass)) {
      return;
    }
    RemovalPolicy.Decision next = removalPolicy.decide(graph, doubt());
    try {
      // The undos of one pass are fixed when it begins.
      if (onePass || numbersOf(next).equals(numbersOf(decision))) {
        decision =
            new RemovalPolicy.Decision(
                decision.released(), next.held(), next.waitNanos(), next.recheck());
        announceDecision();
      } else {
        // This checks every resource that purges again.
        rebound(upToDate(graph));
      }
    } catch (InterruptedException stopping) {
      Thread.currentThread().interrupt();
    }
  }

  /** Of those that are released and not done. */
  private Set<Long> numbersOf(RemovalPolicy.Decision decided) {
    Set<Long> numbers = new HashSet<>();
    for (PendingUndo removal : decided.released()) {
      if (site.undoRecords.current(removal.memo()) != null) {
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
  public synchronized void forgotten() throws InterruptedException {
    if (latest != null && !stopped) {
      rebound(upToDate(latest));
    }
  }

  private CompiledGraph upToDate(CompiledGraph graph) throws InterruptedException {
    return graph.collects() ? GraphCompiler.recollect(graph, catalog, exchange.offers()) : graph;
  }

  /** Gives the removals that it has released. */
  public synchronized List<ResourceId> approve() throws Failure {
    Status.Held held = decision.held().orElseThrow(() -> new Failure("no removal is held"));
    if (!held.approvable()) {
      throw new Failure("approval would not help, because " + held.reason());
    }
    removalPolicy.approve();
    review();
    return held.resources();
  }

  /** Follows the exports that have changed. */
  public synchronized void collect() throws InterruptedException {
    CompiledGraph graph = latest;
    if (graph == null || stopped || !graph.collects() || goal.decided() != null) {
      return;
    }
    Set<ResourceId> changed = exchange.changedExports();
    if (changed == null) {
      caughtUp();
      return;
    }
    GraphPatch patch = decision.released().isEmpty() ? graph.patch(changed) : null;
    if (patch == null) {
      rebound(upToDate(graph));
      return;
    }
    if (!patch.isEmpty()) {
      site.pathsInUse().patch(patch);
      boolean bearsOnRemovals = removalPolicy.patch(patch);
      listener.patched(patch);
      if (bearsOnRemovals) {
        review();
      }
    }
    caughtUp();
  }

  /** Moves to the kinds that serve now. */
  synchronized void rebind() throws InterruptedException {
    catalog.forgetWithdrawn();
    CompiledGraph graph = latest;
    if (graph != null && !stopped) {
      CompiledGraph rebound = GraphCompiler.rebind(graph, catalog, exchange.offers());
      if (rebound != null || !decision.equals(RemovalPolicy.Decision.NOTHING)) {
        rebound(Objects.requireNonNullElse(rebound, graph));
      }
    }
  }

  private void rebound(CompiledGraph graph) throws InterruptedException {
    latest = graph;
    site.undoRecords.enter(Objects.requireNonNull(scope), graph, settings.removals().adopt());
    var _ = site.undoRecords.save();
    if (reading) {
      removalPolicy.restartQuietTime();
    }
    enterPurges(graph);
    decision = removalPolicy.decide(graph, doubt());
    listener.rebound(runnable(graph));
    announceDecision();
    caughtUp();
  }

  private void caughtUp() {
    CompiledGraph graph = Objects.requireNonNull(latest);
    List<String> skipped = new ArrayList<>(graph.skippedExports());
    if (graph.collects()) {
      skipped.addAll(exchange.offers().malformed());
    }
    exchange.markChangesApplied();
    listener.skipped(skipped);
  }

  /** With what it has collected since it was compiled. */
  public synchronized Outline outline() throws Failure, InterruptedException {
    if (latest == null) {
      throw new Failure("no graph has loaded yet");
    }
    return upToDate(latest);
  }
}
