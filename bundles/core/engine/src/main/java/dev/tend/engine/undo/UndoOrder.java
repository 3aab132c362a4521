package dev.tend.engine.undo;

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

/** Works out the order in which resources that have gone are undone. */
public final class UndoOrder {
  private final Map<Long, PendingUndo> removals = new HashMap<>();
  private final Map<ResourceId, List<UndoRecord>> byName = new HashMap<>();
  private final Map<Uid, List<UndoRecord>> byUid = new HashMap<>();
  private final Set<Uid> enclosing = new HashSet<>();

  private UndoOrder() {}

  /** A record waits while a resource of another kind has the thing in its care. */
  public static List<PendingUndo> of(List<UndoRecord> gone, CompiledGraph graph) {
    List<UndoRecord> due =
        gone.stream()
            .filter(memo -> graph.isPartial() || memo.owned().stream().noneMatch(graph::declares))
            .toList();
    return due.isEmpty() ? List.of() : new UndoOrder().order(due, graph);
  }

  private List<PendingUndo> order(List<UndoRecord> due, CompiledGraph graph) {
    for (UndoRecord memo : due) {
      removals.put(
          memo.number(),
          new PendingUndo(memo, new LinkedHashSet<>(), new LinkedHashSet<>(), false));
      byName.computeIfAbsent(memo.id(), _ -> new ArrayList<>()).add(memo);
      memo.owned().forEach(uid -> byUid.computeIfAbsent(uid, _ -> new ArrayList<>()).add(memo));
    }
    Set<ResourceId> present = new HashSet<>(graph.resources());
    for (UndoRecord memo : due) {
      followEdges(memo, present);
      for (Uid uid : memo.owned()) {
        makeUndosWaitFor(
            PendingUndo.keyOf(memo),
            uid,
            holder -> !holder.owned().contains(uid) || holder.number() < memo.number());
      }
    }
    for (Step step : graph.steps()) {
      step.uids().needed().forEach(uid -> makeUndosWaitFor(step.key(), uid, _ -> true));
      step.uids().owned().forEach(this::noteEnclosing);
    }
    return due.stream().map(this::finished).toList();
  }

  private PendingUndo removalOf(UndoRecord memo) {
    return Objects.requireNonNull(removals.get(memo.number()));
  }

  private void followEdges(UndoRecord memo, Set<ResourceId> present) {
    PendingUndo removal = removalOf(memo);
    for (UndoRecord.Dependant dependant : memo.dependants()) {
      if (present.contains(dependant.id())) {
        (dependant.notified() ? removal.notifies() : removal.after())
            .add(StepKey.of(dependant.id()));
      }
      for (UndoRecord other : byName.getOrDefault(dependant.id(), List.of())) {
        if (other.number() != memo.number()) {
          removal.after().add(PendingUndo.keyOf(other));
        }
      }
    }
  }

  /** Has the removal of the thing, and of each folder above it, wait for this resource. */
  private void makeUndosWaitFor(StepKey key, Uid uid, Predicate<UndoRecord> waits) {
    for (Uid at = uid; at != null; at = at.parent().orElse(null)) {
      for (UndoRecord holder : byUid.getOrDefault(at, List.of())) {
        if (waits.test(holder) && !removalOf(holder).notifies().contains(key)) {
          removalOf(holder).after().add(key);
        }
      }
    }
  }

  private void noteEnclosing(Uid uid) {
    for (Uid at = uid; at != null; at = at.parent().orElse(null)) {
      if (byUid.containsKey(at)) {
        enclosing.add(at);
      }
    }
  }

  private PendingUndo finished(UndoRecord memo) {
    PendingUndo removal = removalOf(memo);
    return new PendingUndo(
        memo,
        removal.after(),
        removal.notifies(),
        memo.owned().stream().anyMatch(enclosing::contains));
  }
}
