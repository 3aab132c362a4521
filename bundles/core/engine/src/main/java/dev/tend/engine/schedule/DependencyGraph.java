package dev.tend.engine.schedule;

import dev.tend.api.graph.ResourceId;
import dev.tend.api.graph.Value;
import dev.tend.api.kind.Cause;
import dev.tend.engine.compile.CompiledGraph;
import dev.tend.engine.compile.GraphPatch;
import dev.tend.engine.compile.Step;
import dev.tend.engine.compile.StepEdge;
import dev.tend.engine.compile.StepKey;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The nodes, their edges, and whose turn it is.
 *
 * <p>A node is <em>settled</em> when it and everything before it is in order. Each node counts its
 * unsettled predecessors, so a change of state costs only the dependants that it reaches.
 */
final class DependencyGraph {
  private final Map<StepKey, ResourceNode> nodes = new HashMap<>();
  private final Deque<ResourceNode> candidates = new ArrayDeque<>();
  private final Deque<ResourceNode> moving = new ArrayDeque<>();
  final PreferredOrder precedence = new PreferredOrder(this::offer);
  private Set<ResourceNode> order = new LinkedHashSet<>();
  private int settled;

  /** The nodes of the graph in force, each after all that it depends on. */
  Collection<ResourceNode> order() {
    return order;
  }

  int settled() {
    return settled;
  }

  @Nullable ResourceNode find(ResourceId id) {
    return nodes.get(StepKey.of(id));
  }

  @Nullable ResourceNode findInForce(ResourceId id) {
    ResourceNode node = nodes.get(StepKey.of(id));
    return node == null || node.removed ? null : node;
  }

  ResourceNode get(ResourceId id) {
    return Objects.requireNonNull(find(id));
  }

  private ResourceNode get(Step step) {
    return Objects.requireNonNull(nodes.get(step.key()));
  }

  /**
   * Takes on a new graph, and returns the nodes that have changed or gone, each with the cause of
   * its next check. Then call recount.
   */
  Map<ResourceNode, Cause> replace(CompiledGraph graph) {
    Map<ResourceNode, Cause> outdated = new LinkedHashMap<>();
    Set<ResourceNode> previous = order;
    for (ResourceNode node : previous) {
      node.removed = true;
      node.before.clear();
      node.after.clear();
      node.notifies.clear();
      node.readers.clear();
      node.rank = null;
    }
    order = LinkedHashSet.newLinkedHashSet(graph.steps().size());
    for (Step step : graph.steps()) {
      put(step, outdated);
    }
    for (ResourceNode node : previous) {
      if (node.removed) {
        outdated.put(node, Cause.START);
      }
    }
    connect(graph);
    return outdated;
  }

  private void put(Step step, Map<ResourceNode, Cause> outdated) {
    ResourceNode node = nodes.get(step.key());
    if (node == null) {
      node = new ResourceNode(step);
      nodes.put(step.key(), node);
    } else if (!step.isEquivalentTo(node.step)) {
      outdated.put(node, step.isDeclaredAs(node.step.declared()) ? Cause.RECHECK : Cause.START);
    }
    node.step = step;
    node.removed = false;
    order.add(node);
  }

  /** Like replace, for a few nodes. Then call update for those returned, and for those put. */
  Map<ResourceNode, Cause> patch(GraphPatch patch) {
    Map<ResourceNode, Cause> outdated = new LinkedHashMap<>();
    for (ResourceId id : patch.removed()) {
      ResourceNode node = get(id);
      for (ResourceNode earlier : node.before) {
        earlier.after.remove(node);
        earlier.notifies.remove(id);
      }
      node.before.clear();
      settled -= node.settled ? 1 : 0;
      node.settled = false;
      node.removed = true;
      order.remove(node);
      outdated.put(node, Cause.START);
    }
    for (Step step : patch.put()) {
      ResourceNode back = find(step.id());
      if (back != null && back.removed) {
        back.blockers = 0;
        back.settled = false;
      }
      put(step, outdated);
    }
    for (StepEdge link : patch.edges()) {
      connect(link);
      get(link.to()).blockers += get(link.from()).settled ? 0 : 1;
    }
    return outdated;
  }

  private void connect(StepEdge link) {
    ResourceNode from = get(link.from());
    ResourceNode to = get(link.to());
    from.after.add(to);
    to.before.add(from);
    if (link.notifies()) {
      from.notifies.add(to.id());
    }
  }

  private void connect(CompiledGraph graph) {
    for (StepEdge link : graph.stepEdges()) {
      connect(link);
    }
    for (ResourceNode node : order) {
      for (Value.Reference reference : node.step.references()) {
        get(reference.resource()).readers.add(node);
      }
    }
  }

  /** Works out every node's turn afresh. */
  void recount(CompiledGraph graph) {
    precedence.replace(graph.source().edges(), this::findInForce);
    settled = 0;
    for (ResourceNode node : order) {
      node.blockers = 0;
      for (ResourceNode earlier : node.before) {
        node.blockers += earlier.settled ? 0 : 1;
      }
      node.settled = node.blockers == 0 && node.inOrder();
      settled += node.settled ? 1 : 0;
      offer(node);
    }
  }

  /** Passes a node's new state on to its dependants. */
  void update(ResourceNode changed) {
    if (changed.removed) {
      if (changed.job == null) {
        nodes.remove(changed.step.key(), changed);
      }
      return;
    }
    if (changed.rank != null) {
      precedence.review(changed.rank);
    }
    for (ResourceNode node = changed; node != null; node = moving.poll()) {
      offer(node);
      if (node.settled != (node.blockers == 0 && node.inOrder())) {
        node.settled = !node.settled;
        int step = node.settled ? 1 : -1;
        settled += step;
        for (ResourceNode later : node.after) {
          later.blockers -= step;
          moving.add(later);
        }
      }
    }
  }

  private void offer(ResourceNode node) {
    if (!node.queued && node.hasTurn()) {
      node.queued = true;
      candidates.add(node);
    }
  }

  /** A node whose turn had come when it was last looked at. */
  @Nullable ResourceNode nextCandidate() {
    ResourceNode node = candidates.poll();
    if (node != null) {
      node.queued = false;
    }
    return node;
  }

  /** The outputs that the node refers to, as far as they are known. */
  Map<Value.Reference, Value> inputsOf(ResourceNode node) {
    if (node.step.references().isEmpty()) {
      return Map.of();
    }
    Map<Value.Reference, Value> inputs = new HashMap<>();
    for (Value.Reference reference : node.step.references()) {
      ResourceNode producer = get(reference.resource());
      Value output = producer.outputs.get(reference.output());
      if (output != null && !producer.held) {
        inputs.put(reference, output);
      }
    }
    return inputs;
  }

  /** Whether noop holds back a change anywhere before the node. */
  boolean followsHeldChange(ResourceNode node) {
    if (node.followsHeldPreference()) {
      return true;
    }
    Set<ResourceNode> seen = new HashSet<>();
    Deque<ResourceNode> open = new ArrayDeque<>(node.before);
    for (ResourceNode at = open.poll(); at != null; at = open.poll()) {
      if (at.held || at.followsHeldPreference()) {
        return true;
      }
      if (seen.add(at)) {
        open.addAll(at.before);
      }
    }
    return false;
  }
}
