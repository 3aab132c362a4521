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
final class Grafting {
  private final Harvest harvest;
  private final Owners owners;
  private final Survey survey;

  /** The graph's own resources, and those that its edges and references name. */
  private final Set<ResourceId> named;

  private final Map<ResourceId, Step> steps;

  Grafting(
      Harvest harvest,
      Owners owners,
      Survey survey,
      Set<ResourceId> named,
      Map<ResourceId, Step> steps) {
    this.harvest = harvest;
    this.owners = owners;
    this.survey = survey;
    this.named = named;
    this.steps = steps;
    owners.countNeeds(steps.values());
  }

  /** After null, this must not be used again. */
  @Nullable Patch patch(Set<ResourceId> changed) throws InterruptedException {
    Patch patch =
        new Patch(new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    Map<ResourceId, Pick> picks = new LinkedHashMap<>();
    for (ResourceId id : changed) {
      Pick pick = harvest.picker.pick(id);
      Harvest.Crop old = harvest.crops.get(id);
      if (harvest.troubled.contains(id) || !pick.isSound()) {
        return null;
      }
      if (!pick.isEmpty()) {
        picks.put(id, pick);
      } else if (old != null && !cut(old, patch)) {
        return null;
      }
    }
    List<Harvest.Crop> crops = harvest.bind(picks, harvest);
    List<Harvest.Crop> added = new ArrayList<>();
    for (Harvest.Crop crop : crops) {
      Harvest.Crop old = harvest.crops.get(crop.step().id());
      if (old != null && hasSameEdges(old, crop)) {
        put(crop, patch);
      } else if (old == null || cut(old, patch)) {
        added.add(crop);
      } else {
        return null;
      }
    }
    return crops.size() == picks.size() && added.stream().allMatch(crop -> attach(crop, patch))
        ? patch
        : null;
  }

  private static boolean hasSameEdges(Harvest.Crop old, Harvest.Crop next) {
    Step one = old.step();
    Step other = next.step();
    return other.bound() != null
        && one.bound() != null
        && one.uids().equals(other.uids())
        && one.meta().autoedge() == other.meta().autoedge()
        && one.meta().reverse() == other.meta().reverse()
        && one.providers().equals(other.providers())
        && one.meta().lock().equals(other.meta().lock())
        && old.pick().ties().equals(next.pick().ties());
  }

  private void put(Harvest.Crop crop, Patch patch) {
    harvest.crops.put(crop.step().id(), crop);
    steps.put(crop.step().id(), crop.step());
    patch.put().add(crop.step());
  }

  private boolean cut(Harvest.Crop crop, Patch patch) {
    // What it owned may be just what a troubled export was waiting for.
    if (!isLeaf(crop) || !harvest.troubled.isEmpty()) {
      return false;
    }
    ResourceId id = crop.step().id();
    owners.remove(crop.step());
    harvest.crops.remove(id);
    steps.remove(id);
    patch.removed().add(id);
    return true;
  }

  private boolean attach(Harvest.Crop crop, Patch patch) {
    Step step = crop.step();
    if (!isLeaf(crop)
        || !Collections.disjoint(harvest.contested, step.uids().owned())
        || !owners.add(step)) {
      return false;
    }
    put(crop, patch);
    patch.added().add(step.id());
    Ordering edges = new Ordering();
    edges.add(step);
    for (Collect.Tie tie : crop.pick().ties()) {
      Step other = Objects.requireNonNull(steps.get(tie.other()));
      edges.add(other);
      edges.link(other, step, tie.type(), true, tie.place());
    }
    for (Step owner : owners.ownersFor(step)) {
      edges.add(owner);
      edges.link(owner, step, Edge.Type.ORDER, true, step.declared().place());
    }
    patch.links().addAll(edges.links());
    return true;
  }

  private boolean isLeaf(Harvest.Crop crop) {
    Step step = crop.step();
    return step.bound() != null
        && !named.contains(step.id())
        && step.meta().lock().isEmpty()
        && !step.meta().reverse()
        && step.uids().purge().isEmpty()
        && step.providers().isEmpty()
        && crop.pick().ties().stream().allMatch(Collect.Tie::otherIsFirst)
        && !owners.isNeeded(step)
        && !survey.concerns(step)
        && owners.ownersFor(step).stream().noneMatch(owner -> Owners.reverses(owner, step));
  }
}
