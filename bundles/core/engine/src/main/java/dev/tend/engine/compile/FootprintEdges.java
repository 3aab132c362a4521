package dev.tend.engine.compile;

import dev.tend.api.kind.Footprint;
import dev.tend.api.kind.Uid;
import dev.tend.api.kind.Uids;
import dev.tend.api.machine.Machine;
import dev.tend.engine.bind.BoundResource;
import dev.tend.engine.bind.KindRegistry;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** The footprints of a graph's resources, and the auto-edges that follow from them. */
final class FootprintEdges {
  private final Map<Uid, List<Step>> suppliers = new HashMap<>();
  private final Map<Uid, List<Step>> readers = new HashMap<>();
  private final List<Uid> kept = new ArrayList<>(0);

  FootprintEdges(Collection<Step> steps, KindRegistry kinds) throws InterruptedException {
    Map<String, List<Step.Bound>> unsurveyed = new HashMap<>();
    for (Step step : steps) {
      if (step instanceof Step.Bound bound && hasFootprint(bound) && bound.footprint == null) {
        unsurveyed.computeIfAbsent(step.id().kind(), _ -> new ArrayList<>()).add(bound);
      }
    }
    for (List<Step.Bound> ofOneKind : unsurveyed.values()) {
      survey(ofOneKind, kinds.machine());
    }
    for (Step step : steps) {
      if (step instanceof Step.Bound bound && bound.footprint != null) {
        index(suppliers, bound.footprint.supplies(), step);
        index(readers, bound.footprint.reads(), step);
        kept.addAll(bound.footprint.keeps());
      }
    }
  }

  /** The UIDs that resources manage although their fields do not name them, such as a unit file. */
  List<Uid> kept() {
    return kept;
  }

  private static boolean hasFootprint(Step step) {
    return step instanceof Step.Bound bound
        && bound.resource().isSurveyed()
        && step.meta().autoedge();
  }

  /** Runs the kind's survey on a thread that can be abandoned, since a plugin's code may hang. */
  private static void survey(List<Step.Bound> steps, Machine machine) throws InterruptedException {
    List<BoundResource<?>> resources = new ArrayList<>();
    steps.forEach(step -> resources.add(step.resource()));
    FutureTask<List<Footprint>> task =
        new FutureTask<>(() -> resources.getFirst().survey(resources, machine));
    Thread.ofPlatform().daemon().name("tend-survey").start(task);
    try {
      Iterator<Footprint> found =
          task.get(KindBinder.TIMEOUT.toMillis(), TimeUnit.MILLISECONDS).iterator();
      steps.forEach(step -> step.footprint = found.next());
    } catch (ExecutionException | TimeoutException _) {
      // Whatever is wrong with the kind shows at its resources' turn.
      steps.forEach(step -> step.footprint = Footprint.NONE);
    } finally {
      task.cancel(true);
    }
  }

  private static void index(Map<Uid, List<Step>> index, List<Uid> uids, Step step) {
    for (Uid uid : uids) {
      index.computeIfAbsent(uid, _ -> new ArrayList<>(1)).add(step);
    }
  }

  /** Call it last: of the auto-edges in a cycle, the later ones are left out. */
  void addAutoEdges(Collection<Step> steps, StepGraph stepGraph) {
    if (suppliers.isEmpty() && readers.isEmpty()) {
      return;
    }
    for (Step step : steps) {
      for (Step reader : readersOf(step)) {
        stepGraph.suggestEdge(step, reader);
      }
    }
    for (Step step : steps) {
      for (Step supplier : suppliersOf(step)) {
        boolean reversed = UidOwners.areBothAbsent(supplier, step);
        stepGraph.suggestEdge(reversed ? step : supplier, reversed ? supplier : step);
      }
    }
  }

  /** Whether the step has edges from a footprint, or would have them if it joined this graph. */
  boolean concerns(Step step) {
    return hasFootprint(step) || !readersOf(step).isEmpty() || !suppliersOf(step).isEmpty();
  }

  private List<Step> readersOf(Step step) {
    return matches(readers, step, List.of(step.uids().owned(), step.uids().touched()));
  }

  private List<Step> suppliersOf(Step step) {
    Uids uids = step.uids();
    return matches(suppliers, step, List.of(uids.owned(), uids.touched(), uids.needed()));
  }

  private static List<Step> matches(Map<Uid, List<Step>> index, Step step, List<List<Uid>> lists) {
    if (index.isEmpty() || !step.meta().autoedge()) {
      return List.of();
    }
    List<Step> found = new ArrayList<>(0);
    for (List<Uid> uids : lists) {
      for (Uid uid : uids) {
        for (Uid at = uid; at != null; at = at.parent().orElse(null)) {
          found.addAll(index.getOrDefault(at, List.of()));
        }
      }
    }
    found.removeIf(step::equals);
    return found;
  }
}
