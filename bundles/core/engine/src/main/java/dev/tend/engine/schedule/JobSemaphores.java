package dev.tend.engine.schedule;

import dev.tend.api.kind.Uid;
import dev.tend.engine.bind.MetaParameters;
import dev.tend.engine.compile.Step;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The counting semaphores that a job holds: those of {@code sema} and {@code --sema}, one for each
 * UID that it owns or touches, and one for its kind. A job takes all of them or none, so there is
 * no order to get wrong and no deadlock. Jobs that only edit a UID share its one place.
 */
final class JobSemaphores {
  /** Bounds threads and descriptors. It is for each kind, so a stuck kind holds up no other. */
  static final int JOBS_PER_KIND = 512;

  private static final Object EVERYONE = new Object();

  /** A semaphore. It exists only while somebody holds it or waits for it. */
  static final class Semaphore {
    private final Object key;
    private final int size;
    private final Deque<ResourceNode> waiting = new ArrayDeque<>(0);
    private int holders;

    /** Whether those who hold it share it. */
    private boolean shared;

    private Semaphore(Object key, int size) {
      this.key = key;
      this.size = size;
    }

    private boolean isSharedBy(ResourceNode node) {
      return key instanceof Uid uid
          && node.step.uids().edited().contains(uid)
          && !node.step.uids().owned().contains(uid);
    }

    private boolean hasRoomFor(ResourceNode node) {
      return holders < size || (shared && isSharedBy(node));
    }
  }

  private final Map<Object, Semaphore> semaphores = new HashMap<>();
  private final Deque<Semaphore> opened = new ArrayDeque<>();
  private final int overall;

  /** The node that has just left a queue, and so need not go behind those who are still in it. */
  private @Nullable ResourceNode admitted;

  JobSemaphores(int overall) {
    this.overall = overall;
  }

  /** Takes all the node's semaphores, or gives null and queues it at one that is full. */
  @Nullable List<Semaphore> acquire(ResourceNode node) {
    boolean hasWaited = node.equals(admitted);
    admitted = null;
    // Most jobs of a large graph find their kind's semaphore full, so it is tried before the rest.
    Semaphore ofKind = semaphores.get(node.id().kind());
    List<Semaphore> wanted =
        ofKind == null || ofKind.hasRoomFor(node) ? semaphoresOf(node.step) : List.of(ofKind);
    for (Semaphore semaphore : wanted) {
      // A stream of editors must not keep an owner that is waiting from ever having its turn.
      if (!semaphore.hasRoomFor(node)
          || (semaphore.shared
              && !semaphore.waiting.isEmpty()
              && semaphore.holders > 0
              && !hasWaited)) {
        node.awaitsSemaphore = true;
        semaphore.waiting.add(node);
        return null;
      }
    }
    for (Semaphore semaphore : wanted) {
      semaphore.holders++;
      semaphore.shared = semaphore.isSharedBy(node);
      semaphores.put(semaphore.key, semaphore);
    }
    return wanted;
  }

  void release(List<Semaphore> held) {
    for (Semaphore semaphore : held) {
      semaphore.holders--;
      opened.add(semaphore);
    }
  }

  /** The node that has waited longest at a semaphore that now has room. */
  @Nullable ResourceNode nextAdmitted() {
    for (Semaphore semaphore = opened.peek(); semaphore != null; semaphore = opened.peek()) {
      if (!semaphore.waiting.isEmpty() && semaphore.hasRoomFor(semaphore.waiting.element())) {
        ResourceNode node = semaphore.waiting.remove();
        node.awaitsSemaphore = false;
        admitted = node;
        return node;
      }
      opened.remove();
      if (semaphore.holders == 0) {
        semaphores.remove(semaphore.key, semaphore);
      }
    }
    return null;
  }

  /** Sends every waiting node away, because a new graph may give it other semaphores. */
  void clearQueues() {
    for (Semaphore semaphore : semaphores.values()) {
      for (ResourceNode node : semaphore.waiting) {
        node.awaitsSemaphore = false;
      }
      semaphore.waiting.clear();
    }
  }

  private List<Semaphore> semaphoresOf(Step step) {
    List<Semaphore> wanted = new ArrayList<>(2);
    want(wanted, step.id().kind(), JOBS_PER_KIND);
    if (overall > 0) {
      want(wanted, EVERYONE, overall);
    }
    for (MetaParameters.Semaphore semaphore : step.meta().sema()) {
      want(wanted, semaphore, semaphore.size());
    }
    for (Uid uid : step.uids().owned()) {
      want(wanted, uid, 1);
    }
    for (Uid uid : step.uids().touched()) {
      want(wanted, uid, 1);
    }
    return wanted;
  }

  private void want(List<Semaphore> wanted, Object key, int size) {
    for (Semaphore semaphore : wanted) {
      if (semaphore.key.equals(key)) {
        return;
      }
    }
    Semaphore semaphore = semaphores.get(key);
    wanted.add(semaphore != null ? semaphore : new Semaphore(key, size));
  }
}
