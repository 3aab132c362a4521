package dev.tend.engine.execute;

import dev.tend.api.kind.Uid;
import dev.tend.api.machine.Machine;
import dev.tend.engine.Observer;
import dev.tend.engine.compile.CompiledGraph;
import dev.tend.engine.log.OneTimeWarnings;
import dev.tend.engine.purge.PathsInUse;
import dev.tend.engine.record.PrefixDirectory;
import dev.tend.engine.record.UndoRecords;
import dev.tend.engine.removal.RemovalPolicy;
import dev.tend.engine.session.EventLoop;
import dev.tend.engine.world.sync.LazyWorldLink;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What the threads that run a kind's code may reach. */
public final class Site {
  public final Machine machine;
  public final PrefixDirectory prefix;
  public final Observer observer;
  public final OneTimeWarnings warnings;
  public final EventLoop loop = new EventLoop();
  public final UndoRecords undoRecords;
  public final RemovalPolicy removalPolicy;
  public final ProviderPool providers;

  /** Null unless the session makes a plan. */
  final @Nullable PlannedChanges plannedChanges;

  public final LazyWorldLink world;
  private final Uid prefixUid;

  private volatile @Nullable CompiledGraph graph;
  private volatile @Nullable PathsInUse pathsInUse;

  public Site(
      Machine machine,
      PrefixDirectory prefix,
      Observer observer,
      LazyWorldLink world,
      UndoRecords undoRecords,
      RemovalPolicy removalPolicy,
      @Nullable PlannedChanges plannedChanges) {
    this.undoRecords = undoRecords;
    this.removalPolicy = removalPolicy;
    this.plannedChanges = plannedChanges;
    warnings = new OneTimeWarnings(observer);
    providers = new ProviderPool(machine, warnings::once);
    this.world = world;
    this.machine = machine;
    this.prefix = prefix;
    this.observer = observer;

    prefixUid = Uid.path(prefix.path());
  }

  /** Hands an event to the scheduler's thread. */
  public void post(Runnable event) {
    loop.execute(event);
  }

  public void putInForce(CompiledGraph graph) {
    this.graph = graph;
  }

  public CompiledGraph graph() {
    return Objects.requireNonNull(graph);
  }

  public void use(PathsInUse paths) {
    pathsInUse = paths;
  }

  public PathsInUse pathsInUse() {
    return Objects.requireNonNull(pathsInUse);
  }

  boolean knowsWholeGraph() {
    CompiledGraph current = graph;
    return current != null && !current.isPartial();
  }

  /** What is yet to be undone or purged counts too, or a purge would get round a held removal. */
  boolean declares(Uid uid) {
    CompiledGraph current = graph;
    return current == null
        || current.declares(uid)
        || undoRecords.owns(uid)
        || removalPolicy.isDropped(uid)
        || (uid.scheme().equals(prefixUid.scheme())
            && (uid.key() + "/").startsWith(prefixUid.key() + "/"));
  }
}
