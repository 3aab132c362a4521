package dev.tend.engine.undo;

import dev.tend.api.graph.Barriers;
import dev.tend.api.graph.ResourceId;
import dev.tend.api.kind.Uid;
import dev.tend.engine.compile.CompiledGraph;
import dev.tend.engine.compile.PendingUndo;
import dev.tend.engine.compile.Step;
import dev.tend.engine.compile.StepKey;
import dev.tend.engine.spi.UndoRecord;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;

/** Works out the order in which resources that have left the graph are undone. */
public final class UndoOrder {
  private final Map<Long, PendingUndo> undos = new HashMap<>();
  private final Map<ResourceId, List<UndoRecord>> byId = new HashMap<>();
  private final Map<Uid, List<UndoRecord>> byUid = new HashMap<>();

  private UndoOrder() {}

  /** Leaves out a record whose thing, such as a path, a resource of another kind now declares. */
  public static List<PendingUndo> of(List<UndoRecord> gone, CompiledGraph graph) {
    List<UndoRecord> due =
        gone.stream()
            .filter(
                record -> graph.isPartial() || record.owned().stream().noneMatch(graph::declares))
            .toList();
    return due.isEmpty() ? List.of() : new UndoOrder().order(due, graph);
  }

  private List<PendingUndo> order(List<UndoRecord> due, CompiledGraph graph) {
    Set<Uid> enclosing = declaredAndTheirFolders(graph);
    for (UndoRecord record : due) {
      boolean encloses = record.owned().stream().anyMatch(enclosing::contains);
      undos.put(
          record.number(),
          new PendingUndo(record, new LinkedHashSet<>(), new LinkedHashSet<>(), encloses));
      byId.computeIfAbsent(record.id(), _ -> new ArrayList<>()).add(record);
      record.owned().forEach(uid -> byUid.computeIfAbsent(uid, _ -> new ArrayList<>()).add(record));
    }
    Set<ResourceId> present = new HashSet<>(graph.resources());
    for (UndoRecord record : due) {
      followEdges(record, present);
      for (Uid uid : record.owned()) {
        makeUndosWaitFor(
            PendingUndo.keyOf(record),
            uid,
            owner -> !owner.owned().contains(uid) || owner.number() < record.number());
      }
    }
    for (Step step : graph.steps()) {
      step.uids().needed().forEach(uid -> makeUndosWaitFor(step.key(), uid, _ -> true));
    }
    return due.stream().map(this::undoOf).toList();
  }

  private PendingUndo undoOf(UndoRecord record) {
    return Objects.requireNonNull(undos.get(record.number()));
  }

  private void followEdges(UndoRecord record, Set<ResourceId> present) {
    PendingUndo undo = undoOf(record);
    for (UndoRecord.Dependant dependant : record.dependants()) {
      if (Barriers.isBarrier(dependant.id())) {
        undo.after().add(StepKey.of(DependantFinder.markerOf(dependant.id())));
      } else if (DependantFinder.isMarker(dependant.id())) {
        undo.notifies().add(StepKey.of(dependant.id()));
      } else if (present.contains(dependant.id())) {
        (dependant.notified() ? undo.notifies() : undo.after()).add(StepKey.of(dependant.id()));
      }
      for (UndoRecord other : byId.getOrDefault(dependant.id(), List.of())) {
        if (other.number() != record.number()) {
          undo.after().add(PendingUndo.keyOf(other));
        }
      }
    }
  }

  /** Makes the undos of the UID and of each folder above it wait for this step. */
  private void makeUndosWaitFor(StepKey key, Uid uid, Predicate<UndoRecord> waits) {
    for (Uid at = uid; at != null; at = at.parent().orElse(null)) {
      for (UndoRecord owner : byUid.getOrDefault(at, List.of())) {
        if (waits.test(owner) && !undoOf(owner).notifies().contains(key)) {
          undoOf(owner).after().add(key);
        }
      }
    }
  }

  private static Set<Uid> declaredAndTheirFolders(CompiledGraph graph) {
    Set<Uid> found = new HashSet<>();
    for (Step step : graph.steps()) {
      for (Uid uid : step.uids().owned()) {
        for (Uid at = uid; at != null && !found.contains(at); at = at.parent().orElse(null)) {
          found.add(at);
        }
      }
    }
    return found;
  }
}
