package dev.tend.engine.run;

import dev.tend.api.kind.Uid;
import dev.tend.api.machine.Machine;
import dev.tend.engine.Observer;
import dev.tend.engine.compile.CompiledGraph;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What the threads that run a kind's code may reach. */
final class Site {
  final Machine machine;
  final Prefix prefix;
  final Observer observer;
  final Loop loop;
  final WorldAccess world;
  private final Uid prefixUid;
  private final Set<String> warned = ConcurrentHashMap.newKeySet();
  private volatile @Nullable CompiledGraph graph;

  Site(Machine machine, Prefix prefix, Observer observer, Loop loop, WorldAccess world) {
    this.world = world;
    this.machine = machine;
    this.prefix = prefix;
    this.observer = observer;
    this.loop = loop;
    prefixUid = Uid.path(prefix.path());
  }

  /** Hands an event to the scheduler's thread. */
  void post(Runnable event) {
    loop.execute(event);
  }

  void putInForce(CompiledGraph graph) {
    this.graph = graph;
  }

  boolean declares(Uid uid) {
    CompiledGraph current = graph;
    return current == null
        || current.declares(uid)
        || (uid.scheme().equals(prefixUid.scheme())
            && (uid.key() + "/").startsWith(prefixUid.key() + "/"));
  }

  void warnOnce(String message) {
    if (warned.add(message)) {
      observer.log(Observer.Level.WARN, "", message);
    }
  }
}
