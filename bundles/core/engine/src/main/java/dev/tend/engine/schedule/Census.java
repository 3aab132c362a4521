package dev.tend.engine.schedule;

import dev.tend.engine.Outcome;
import dev.tend.engine.Status;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Says where each resource stands. */
final class Census {
  private final Map<Node, String> blocks = new HashMap<>();

  private final Holds holds;

  private final long since;

  private Census(Holds holds) {
    this(holds, Long.MIN_VALUE);
  }

  private Census(Holds holds, long since) {
    this.since = since;
    this.holds = holds;
  }

  /** The nodes must be in the graph's order. Changes made before {@code since} are left out. */
  static List<Status.Entry> of(Collection<Node> order, Holds holds, long since) {
    Census census = new Census(holds, since);
    List<Status.Entry> entries = new ArrayList<>(order.size());
    for (Node node : order) {
      Status.Entry entry = census.entryOf(node);
      if (node.step.errand() == null) {
        entries.add(entry);
      }
    }
    return entries;
  }

  static Status.Entry entryAmong(Node wanted, Collection<Node> order, Holds holds) {
    Census census = new Census(holds);
    order.stream().takeWhile(node -> !node.equals(wanted)).forEach(census::entryOf);
    return census.entryOf(wanted);
  }

  static List<Sighting> sightings(Collection<Node> order, Holds holds) {
    Census census = new Census(holds);
    List<Sighting> sightings = new ArrayList<>(order.size());
    for (Node node : order) {
      Outcome outcome = census.entryOf(node).outcome();
      sightings.add(
          new Sighting(
              node.step, outcome, node.fingerprint, node.held && !node.wouldChange, node.outputs));
    }
    return sightings;
  }

  private Status.Entry entryOf(Node node) {
    if (node.step.lacksKind()) {
      blocks.put(node, "the kind of " + node.shown() + " is not installed");
      return skipped(node, Status.State.MISSING_KIND, "its kind is not installed");
    }
    String awaited = node.step.awaited();
    if (awaited != null) {
      blocks.put(node, node.shown() + " has not come from the World");
      return skipped(node, Status.State.BLOCKED, awaited);
    }
    if (node.failure != null) {
      blocks.put(node, node.shown() + " failed");
      return entry(node, Status.State.FAILED, node.failure);
    }
    String block = blockBefore(node);
    if (block != null) {
      blocks.put(node, block);
    }
    if (node.inOrder() && node.last != null) {
      return settledEntry(node, node.last);
    }
    if (node.waiting != null && block == null) {
      return skipped(node, Status.State.WAITING, node.waiting.reason());
    }
    if (node.job != null) {
      return skipped(node, Status.State.RUNNING, "it had not finished");
    }
    return block != null
        ? skipped(node, Status.State.BLOCKED, block)
        : skipped(
            node,
            Status.State.PENDING,
            node.awaitsLock ? "it waits for " + Reasons.locksOf(node) : "its turn had not come");
  }

  private Status.Entry settledEntry(Node node, Outcome last) {
    if (node.held && node.withheld != null) {
      return entry(node, Status.State.PENDING, last);
    }
    if (node.held) {
      // An unguarded command would always run, which says nothing about the machine.
      return entry(node, last.always() ? Status.State.OK : Status.State.DRIFTED, last);
    }
    boolean outdated = last.result() == Outcome.Result.CHANGED && node.lastChangeAt < since;
    return entry(
        node,
        Status.State.OK,
        outdated ? node.outcomeWithoutChange(Outcome.Result.UNCHANGED, "") : last);
  }

  private @Nullable String blockBefore(Node node) {
    for (int i = 0; node.blockers > 0 && i < node.before.size(); i++) {
      String block = blocks.get(node.before.get(i));
      if (block != null) {
        return block;
      }
    }
    return null;
  }

  private Status.Entry skipped(Node node, Status.State state, String reason) {
    return entry(node, state, node.outcomeWithoutChange(Outcome.Result.SKIPPED, reason));
  }

  private Status.Entry entry(Node node, Status.State state, Outcome outcome) {
    return new Status.Entry(state, outcome, holds.cover(node.shown()));
  }
}
