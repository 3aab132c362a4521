package dev.tend.engine.run;

import dev.tend.api.kind.Uid;
import dev.tend.api.machine.Machine;
import dev.tend.engine.Observer;
import dev.tend.engine.compile.CompiledGraph;
import dev.tend.engine.purge.PathsInUse;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What the threads that run a kind's code may reach. */
final class Site {
  final Machine machine;
  final Prefix prefix;
  final Observer observer;
  final Warnings warnings;
  final Loop loop = new Loop();
  final Books books;
  final Sweeper sweeper;
  final Providers providers;

  /** Null unless the session makes a plan. */
  final @Nullable Foresight foresight;

  final WorldAccess world;
  private final Uid prefixUid;

  private volatile @Nullable CompiledGraph graph;
  private volatile @Nullable PathsInUse pathsInUse;

  Site(
      Machine machine,
      Prefix prefix,
      Observer observer,
      WorldAccess world,
      Books books,
      Sweeper sweeper,
      @Nullable Foresight foresight) {
    this.books = books;
    this.sweeper = sweeper;
    this.foresight = foresight;
    warnings = new Warnings(observer);
    providers = new Providers(machine, warnings::once);
    this.world = world;
    this.machine = machine;
    this.prefix = prefix;
    this.observer = observer;

    prefixUid = Uid.path(prefix.path());
  }

  /** Hands an event to the scheduler's thread. */
  void post(Runnable event) {
    loop.execute(event);
  }

  void putInForce(CompiledGraph graph) {
    this.graph = graph;
  }

  CompiledGraph graph() {
    return Objects.requireNonNull(graph);
  }

  void use(PathsInUse paths) {
    pathsInUse = paths;
  }

  PathsInUse pathsInUse() {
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
        || books.owns(uid)
        || sweeper.isDropped(uid)
        || (uid.scheme().equals(prefixUid.scheme())
            && (uid.key() + "/").startsWith(prefixUid.key() + "/"));
  }
}
