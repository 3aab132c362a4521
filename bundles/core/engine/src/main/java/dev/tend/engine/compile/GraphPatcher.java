package dev.tend.engine.compile;

import dev.tend.api.graph.Collect;
import dev.tend.api.graph.Edge;
import dev.tend.api.graph.ResourceId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Follows changed exports at a cost that does not grow with the graph. That works where a resource
 * keeps its edges, or comes or goes with nothing after it. For the rest, compile again.
 */
final class GraphPatcher {
  private final CollectedResources collectedResources;
  private final UidOwners owners;
  private final FootprintEdges footprints;

  /** The graph's own resources, and those that its edges and references name. */
  private final Set<ResourceId> named;

  private final Map<ResourceId, Step> steps;

  GraphPatcher(
      CollectedResources collectedResources,
      UidOwners owners,
      FootprintEdges footprints,
      Set<ResourceId> named,
      Map<ResourceId, Step> steps) {
    this.collectedResources = collectedResources;
    this.owners = owners;
    this.footprints = footprints;
    this.named = named;
    this.steps = steps;
    owners.countNeeds(steps.values());
  }

  /** After null, this must not be used again. */
  @Nullable GraphPatch patch(Set<ResourceId> changed) throws InterruptedException {
    GraphPatch patch =
        new GraphPatch(new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    Map<ResourceId, ExportSelection> picks = new LinkedHashMap<>();
    for (ResourceId id : changed) {
      ExportSelection selection = collectedResources.selector.select(id);
      CollectedResources.Item old = collectedResources.items.get(id);
      if (collectedResources.withProblems.contains(id) || !selection.hasNoProblem()) {
        return null;
      }
      if (!selection.isEmpty()) {
        picks.put(id, selection);
      } else if (old != null && !removeLeaf(old, patch)) {
        return null;
      }
    }
    List<CollectedResources.Item> crops = collectedResources.bind(picks, collectedResources);
    List<CollectedResources.Item> added = new ArrayList<>();
    for (CollectedResources.Item item : crops) {
      CollectedResources.Item old = collectedResources.items.get(item.step().id());
      if (old != null && hasSameEdges(old, item)) {
        put(item, patch);
      } else if (old == null || removeLeaf(old, patch)) {
        added.add(item);
      } else {
        return null;
      }
    }
    return crops.size() == picks.size() && added.stream().allMatch(item -> addLeaf(item, patch))
        ? patch
        : null;
  }

  private static boolean hasSameEdges(CollectedResources.Item old, CollectedResources.Item next) {
    Step one = old.step();
    Step other = next.step();
    return other instanceof Step.Bound
        && one instanceof Step.Bound
        && one.uids().equals(other.uids())
        && one.meta().autoedge() == other.meta().autoedge()
        && one.meta().reverse() == other.meta().reverse()
        && one.providers().equals(other.providers())
        && one.meta().lock().equals(other.meta().lock())
        && old.pick().ties().equals(next.pick().ties());
  }

  private void put(CollectedResources.Item item, GraphPatch patch) {
    collectedResources.items.put(item.step().id(), item);
    steps.put(item.step().id(), item.step());
    patch.put().add(item.step());
  }

  private boolean removeLeaf(CollectedResources.Item item, GraphPatch patch) {
    // What it owned may be just what a troubled export was waiting for.
    if (!isLeaf(item) || !collectedResources.withProblems.isEmpty()) {
      return false;
    }
    ResourceId id = item.step().id();
    owners.remove(item.step());
    collectedResources.items.remove(id);
    steps.remove(id);
    patch.removed().add(id);
    return true;
  }

  private boolean addLeaf(CollectedResources.Item item, GraphPatch patch) {
    Step step = item.step();
    if (!isLeaf(item)
        || !Collections.disjoint(collectedResources.contested, step.uids().owned())
        || !owners.add(step)) {
      return false;
    }
    put(item, patch);
    patch.added().add(step.id());
    StepGraph edges = new StepGraph();
    edges.add(step);
    for (Collect.Tie tie : item.pick().ties()) {
      Step other = Objects.requireNonNull(steps.get(tie.other()));
      edges.add(other);
      edges.addEdge(other, step, tie.type(), true, tie.place());
    }
    for (Step owner : owners.ownersFor(step)) {
      edges.add(owner);
      edges.addEdge(owner, step, Edge.Type.ORDER, true, step.declared().place());
    }
    patch.edges().addAll(edges.edges());
    return true;
  }

  private boolean isLeaf(CollectedResources.Item item) {
    Step step = item.step();
    return step instanceof Step.Bound
        && !named.contains(step.id())
        && step.meta().lock().isEmpty()
        && !step.meta().reverse()
        && step.uids().purge().isEmpty()
        && step.providers().isEmpty()
        && item.pick().ties().stream().allMatch(Collect.Tie::otherIsFirst)
        && !owners.isNeeded(step)
        && !footprints.concerns(step)
        && owners.ownersFor(step).stream().noneMatch(owner -> UidOwners.areBothAbsent(owner, step));
  }
}
