package dev.tend.engine.schedule;

import dev.tend.engine.Outcome;
import dev.tend.engine.Status;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Says where each resource stands. */
final class Census {
  private final Map<Node, String> blocks = new HashMap<>();

  private Census() {}

  /** The nodes must be in the graph's order. */
  static List<Status.Entry> of(List<Node> order) {
    Census census = new Census();
    List<Status.Entry> entries = new ArrayList<>(order.size());
    for (Node node : order) {
      entries.add(census.entryOf(node));
    }
    return entries;
  }

  private Status.Entry entryOf(Node node) {
    if (node.step.kind() == null) {
      blocks.put(node, "the kind of " + node.id() + " is not installed");
      return skipped(node, Status.State.MISSING_KIND, "its kind is not installed");
    }
    if (node.failure != null) {
      blocks.put(node, node.id() + " failed");
      return new Status.Entry(Status.State.FAILED, node.failure);
    }
    String block = blockBefore(node);
    if (block != null) {
      blocks.put(node, block);
    }
    if (node.inOrder() && node.last != null) {
      return new Status.Entry(Status.State.OK, node.last);
    }
    if (node.job != null) {
      return skipped(node, Status.State.RUNNING, "it had not finished");
    }
    return block != null
        ? skipped(node, Status.State.BLOCKED, block)
        : skipped(node, Status.State.PENDING, "its turn had not come");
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

  private static Status.Entry skipped(Node node, Status.State state, String reason) {
    return new Status.Entry(state, Outcome.of(node.id(), Outcome.Result.SKIPPED, reason));
  }
}
