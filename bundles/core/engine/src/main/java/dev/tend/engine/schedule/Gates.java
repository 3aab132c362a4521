package dev.tend.engine.schedule;

import dev.tend.api.kind.Uid;
import dev.tend.engine.bind.Meta;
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
final class Gates {
  /** Bounds threads and descriptors. It is for each kind, so a stuck kind holds up no other. */
  static final int JOBS_PER_KIND = 512;

  private static final Object EVERYONE = new Object();

  /** A semaphore. It exists only while somebody holds it or waits for it. */
  static final class Gate {
    private final Object key;
    private final int size;
    private final Deque<Node> waiting = new ArrayDeque<>(0);
    private int holders;

    /** Whether those who hold it share it. */
    private boolean shared;

    private Gate(Object key, int size) {
      this.key = key;
      this.size = size;
    }

    private boolean isSharedBy(Node node) {
      return key instanceof Uid uid
          && node.step.uids().edited().contains(uid)
          && !node.step.uids().owned().contains(uid);
    }

    private boolean hasRoomFor(Node node) {
      return holders < size || (shared && isSharedBy(node));
    }
  }

  private final Map<Object, Gate> gates = new HashMap<>();
  private final Deque<Gate> opened = new ArrayDeque<>();
  private final int overall;

  /** The node that has just left a queue, and so need not go behind those who are still in it. */
  private @Nullable Node admitted;

  Gates(int overall) {
    this.overall = overall;
  }

  /** Takes all the node's gates, or gives null and parks it at one that is full. */
  @Nullable List<Gate> enter(Node node) {
    List<Gate> wanted = gatesOf(node.step);
    boolean hasWaited = node.equals(admitted);
    admitted = null;
    for (Gate gate : wanted) {
      // A stream of editors must not keep an owner that is waiting from ever having its turn.
      if (!gate.hasRoomFor(node)
          || (gate.shared && !gate.waiting.isEmpty() && gate.holders > 0 && !hasWaited)) {
        node.parked = true;
        gate.waiting.add(node);
        return null;
      }
    }
    for (Gate gate : wanted) {
      gate.holders++;
      gate.shared = gate.isSharedBy(node);
      gates.put(gate.key, gate);
    }
    return wanted;
  }

  void leave(List<Gate> held) {
    for (Gate gate : held) {
      gate.holders--;
      opened.add(gate);
    }
  }

  /** The node that has waited longest at a gate that now has room. */
  @Nullable Node nextAdmitted() {
    for (Gate gate = opened.peek(); gate != null; gate = opened.peek()) {
      if (!gate.waiting.isEmpty() && gate.hasRoomFor(gate.waiting.element())) {
        Node node = gate.waiting.remove();
        node.parked = false;
        admitted = node;
        return node;
      }
      opened.remove();
      if (gate.holders == 0) {
        gates.remove(gate.key, gate);
      }
    }
    return null;
  }

  /** Sends every waiting node away, because a new graph may give it other gates. */
  void dismissAll() {
    for (Gate gate : gates.values()) {
      for (Node node : gate.waiting) {
        node.parked = false;
      }
      gate.waiting.clear();
    }
  }

  private List<Gate> gatesOf(Step step) {
    List<Gate> wanted = new ArrayList<>(2);
    want(wanted, step.id().kind(), JOBS_PER_KIND);
    if (overall > 0) {
      want(wanted, EVERYONE, overall);
    }
    for (Meta.Semaphore semaphore : step.meta().sema()) {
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

  private void want(List<Gate> wanted, Object key, int size) {
    for (Gate gate : wanted) {
      if (gate.key.equals(key)) {
        return;
      }
    }
    Gate gate = gates.get(key);
    wanted.add(gate != null ? gate : new Gate(key, size));
  }
}
