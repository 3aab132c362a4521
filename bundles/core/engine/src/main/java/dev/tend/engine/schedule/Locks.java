package dev.tend.engine.schedule;

import dev.tend.engine.bind.Meta;
import dev.tend.engine.compile.Step;
import dev.tend.engine.world.Claim;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The cluster-wide locks of {@code meta.lock}. One is requested when a change needs it, and kept
 * until every resource that names it is settled.
 *
 * <p>Keeping a lock can mean waiting for another, which a resource on the way needs. Such locks are
 * taken in the order of their names, so that two hosts cannot wait for each other.
 */
final class Locks {
  /** What the graph says of one lock. */
  private static final class Use {
    final Meta.Semaphore lock;
    final List<Node> nodes = new ArrayList<>();

    /** Locks with lower names that this host may need while it holds this one. */
    final Set<String> lower = new TreeSet<>();

    Use(Meta.Semaphore lock) {
      this.lock = lock;
    }
  }

  private final Board board;
  private final Map<String, Use> uses = new HashMap<>();
  private final Map<String, Lock> requested = new TreeMap<>();
  private final Set<Node> waiting = new LinkedHashSet<>();

  Locks(Board board) {
    this.board = board;
  }

  /** Takes on the graph in force. */
  void survey() {
    uses.clear();
    for (Node node : board.topology.order()) {
      for (Meta.Semaphore lock : node.step.meta().lock()) {
        uses.computeIfAbsent(lock.name(), _ -> new Use(lock)).nodes.add(node);
      }
    }
    if (uses.size() > 1) {
      findLowerLocks();
    }
  }

  private void findLowerLocks() {
    Map<Node, Set<String>> onTheWay = new HashMap<>();
    for (Node node : board.topology.order()) {
      Set<String> names = new HashSet<>(namesOf(node.step));
      node.before.forEach(earlier -> names.addAll(onTheWay.getOrDefault(earlier, Set.of())));
      if (!names.isEmpty()) {
        onTheWay.put(node, names);
      }
      for (String name : namesOf(node.step)) {
        names.stream().filter(other -> other.compareTo(name) < 0).forEach(useOf(name).lower::add);
      }
    }
  }

  static List<String> namesOf(Step step) {
    return step.meta().lock().stream().map(Meta.Semaphore::name).sorted().toList();
  }

  private Use useOf(String name) {
    return Objects.requireNonNull(uses.get(name));
  }

  /** The requests under which the step may act, or null unless all its locks are held. */
  private @Nullable List<Lock> heldFor(Step step) {
    List<Lock> held = new ArrayList<>(0);
    for (Meta.Semaphore wanted : step.meta().lock()) {
      Lock lock = requested.get(wanted.name());
      if (lock == null || !lock.held) {
        return null;
      }
      held.add(lock);
    }
    return held;
  }

  void started(Job job) {
    job.locks = heldFor(job.step());
    count(job, 1);
  }

  void ended(Job job) {
    count(job, -1);
  }

  private static void count(Job job, int by) {
    for (Lock lock : job.locks == null ? List.<Lock>of() : job.locks) {
      lock.jobs += by;
    }
  }

  /** Whether the job has held its locks since before its check. */
  boolean license(Job job) {
    return job.locks != null && job.locks.equals(heldFor(job.step()));
  }

  /** Keeps the node from its turn until it has its locks, or something wakes it. */
  void await(Node node) {
    node.awaitsLock = true;
    waiting.add(node);
  }

  boolean anyWait() {
    return !waiting.isEmpty();
  }

  void changed(Lock lock, Claim.State state) {
    lock.held = state == Claim.State.HELD;
    lock.granted |= lock.held;
    if (state == Claim.State.LOST && requested.remove(lock.name(), lock)) {
      board.commands.unlock(lock);
    }
  }

  /** Requests and gives back what is due. Tells whether a waiting resource may now go on. */
  boolean review() {
    if (waiting.isEmpty() && requested.isEmpty()) {
      return false;
    }
    boolean freed = false;
    Set<String> wanted = new TreeSet<>();
    for (Node node : List.copyOf(waiting)) {
      if (node.awaitsLock && !node.removed && heldFor(node.step) == null) {
        wanted.addAll(namesOf(node.step));
      } else {
        freed |= node.awaitsLock;
        node.awaitsLock = false;
        waiting.remove(node);
        board.topology.update(node);
      }
    }
    if (board.stopping) {
      wanted.clear();
    }
    List.copyOf(wanted).forEach(name -> addLower(name, wanted));
    giveBack(wanted);
    for (String name : wanted) {
      if (!requested.containsKey(name) && !lacksLower(name, wanted)) {
        Lock lock = new Lock(useOf(name).lock);
        requested.put(name, lock);
        board.commands.lock(lock);
      }
    }
    return freed;
  }

  private void addLower(String name, Set<String> wanted) {
    for (String lower : useOf(name).lower) {
      if (!isSettled(lower) && wanted.add(lower)) {
        addLower(lower, wanted);
      }
    }
  }

  private boolean lacksLower(String name, Set<String> wanted) {
    return uses.containsKey(name)
        && useOf(name).lower.stream().anyMatch(lower -> wanted.contains(lower) && !isHeld(lower));
  }

  private boolean isHeld(String name) {
    Lock lock = requested.get(name);
    return lock != null && lock.held;
  }

  private void giveBack(Set<String> wanted) {
    for (Lock lock : List.copyOf(requested.values())) {
      String name = lock.name();
      boolean done = isSettled(name) || (!lock.granted && !wanted.contains(name));
      // Drift can make a lower lock needed after this one was taken.
      boolean outOfOrder = lacksLower(name, wanted) && !hasFailure(name);
      if ((done || outOfOrder) && lock.jobs == 0) {
        requested.remove(name);
        board.commands.unlock(lock);
      }
    }
  }

  private boolean isSettled(String name) {
    return !uses.containsKey(name) || useOf(name).nodes.stream().allMatch(node -> node.settled);
  }

  private boolean hasFailure(String name) {
    return useOf(name).nodes.stream().anyMatch(node -> node.failure != null);
  }

  List<Lock> awaited() {
    return requested.values().stream().filter(lock -> !lock.granted).toList();
  }

  List<Lock> held() {
    return requested.values().stream().filter(lock -> lock.granted).toList();
  }
}
