package dev.tend.engine.schedule;

import dev.tend.api.graph.Edge;
import dev.tend.api.graph.ResourceId;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The order that a graph prefers for its first pass. A resource is <em>passed</em> once those that
 * are to go before it are, and it has had its first turn, however that went.
 */
final class PreferredOrder {
  /** A resource's place in that order. A plan may have left the resource itself out. */
  static final class Rank {
    private final @Nullable ResourceNode node;
    private final List<Rank> later = new ArrayList<>(1);
    private int ahead;
    private boolean passed;
    private boolean followsUnapplied;

    private Rank(@Nullable ResourceNode node) {
      this.node = node;
    }

    boolean waits() {
      return ahead > 0 && !passed;
    }

    /** Whether noop has left unapplied a change that was to go before it. */
    boolean followsUnapplied() {
      return followsUnapplied;
    }
  }

  private final Consumer<ResourceNode> freed;
  private final Map<ResourceId, Rank> ranks = new HashMap<>();
  private final Set<Rank> open = new LinkedHashSet<>();

  /** Those of the open ones that wait for no other. */
  private final Set<Rank> front = new LinkedHashSet<>();

  PreferredOrder(Consumer<ResourceNode> freed) {
    this.freed = freed;
  }

  void replace(List<Edge> edges, Function<ResourceId, @Nullable ResourceNode> nodes) {
    for (Rank old : ranks.values()) {
      if (old.node != null) {
        old.node.rank = null;
      }
    }
    ranks.clear();
    open.clear();
    front.clear();

    for (Edge edge : edges) {
      if (edge.type() == Edge.Type.PREFER) {
        Rank from = ranks.computeIfAbsent(edge.from(), id -> enter(nodes.apply(id)));
        Rank to = ranks.computeIfAbsent(edge.to(), id -> enter(nodes.apply(id)));
        from.later.add(to);
        to.ahead++;
      }
    }
    for (Rank rank : open) {
      if (rank.ahead == 0) {
        front.add(rank);
      }
    }
    for (Rank rank : new ArrayList<>(front)) {
      review(rank);
    }
  }

  private Rank enter(@Nullable ResourceNode node) {
    Rank rank = new Rank(node);
    if (node != null) {
      node.rank = rank;
    }
    open.add(rank);
    return rank;
  }

  void review(Rank rank) {
    if (!rank.passed && isDone(rank)) {
      pass(rank);
    }
  }

  /**
   * For when nothing can start: passes over one that is blocked by a failure, or by edges that
   * contradict the preference. Tells whether there was any.
   */
  boolean skipBlocked() {
    if (open.isEmpty()) {
      return false;
    }
    Rank rank = (front.isEmpty() ? open : front).iterator().next();
    pass(rank);
    free(rank);
    return true;
  }

  private static boolean isDone(Rank rank) {
    return rank.ahead == 0 && (rank.node == null || !rank.node.work.firstTurnIsDue);
  }

  private void pass(Rank first) {
    Deque<Rank> passing = new ArrayDeque<>();
    for (Rank rank = first; rank != null; rank = passing.poll()) {
      rank.passed = true;
      open.remove(rank);
      front.remove(rank);
      for (Rank next : rank.later) {
        next.followsUnapplied |=
            rank.followsUnapplied || (rank.node != null && rank.node.results.unapplied);
        if (--next.ahead == 0 && !next.passed) {
          front.add(next);
          free(next);
          if (isDone(next)) {
            passing.add(next);
          }
        }
      }
    }
  }

  private void free(Rank rank) {
    if (rank.node != null) {
      freed.accept(rank.node);
    }
  }
}
