package dev.tend.engine.undo;

import dev.tend.api.graph.Declaration;
import dev.tend.api.graph.ResourceId;
import dev.tend.api.kind.Uid;
import dev.tend.engine.compile.CompiledGraph;
import dev.tend.engine.compile.Step;
import dev.tend.engine.secret.RecordedFields;
import dev.tend.engine.spi.GraphScope;
import dev.tend.engine.spi.UndoRecord;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The machine's records, matched to the graph in force. Use it from one thread at a time. */
public final class UndoRecordIndex {
  private final Map<String, UndoRecord> byKey = new HashMap<>();
  private final Map<Uid, Integer> owned = new HashMap<>();

  /** By number: what differs from the ledger. Empty where a record has been dropped. */
  private final Map<Long, Optional<UndoRecord>> unsaved = new LinkedHashMap<>();

  private Map<ResourceId, List<UndoRecord.Dependant>> dependants = Map.of();
  private Map<String, Step> declared = Map.of();
  private GraphScope scope = new GraphScope("", "");
  private long lastNumber;

  public UndoRecordIndex(List<UndoRecord> stored) {
    stored.forEach(this::put);
    unsaved.clear();
  }

  public GraphScope scope() {
    return scope;
  }

  public boolean isEmpty() {
    return byKey.isEmpty();
  }

  public @Nullable UndoRecord find(String key) {
    return byKey.get(key);
  }

  public boolean owns(Uid uid) {
    return owned.containsKey(uid);
  }

  public List<UndoRecord> all() {
    return List.copyOf(byKey.values());
  }

  /** The changes since the last call. */
  public Map<Long, Optional<UndoRecord>> takeUnsaved() {
    Map<Long, Optional<UndoRecord>> taken = new LinkedHashMap<>(unsaved);
    taken.keySet().forEach(unsaved::remove);
    return taken;
  }

  public void put(UndoRecord memo) {
    UndoRecord before = byKey.put(memo.key(), memo);
    count(before, -1);
    count(memo, 1);
    lastNumber = Math.max(lastNumber, memo.number());
    if (!memo.equals(before)) {
      unsaved.put(memo.number(), Optional.of(memo));
    }
  }

  public void drop(UndoRecord memo) {
    count(byKey.remove(memo.key()), -1);
    unsaved.put(memo.number(), Optional.empty());
  }

  private void count(@Nullable UndoRecord memo, int by) {
    for (Uid uid : memo == null ? List.<Uid>of() : memo.owned()) {
      owned.merge(uid, by, (count, more) -> count + more == 0 ? null : count + more);
    }
  }

  /** The record of a step that has just been checked with these fields. It is not put yet. */
  public UndoRecord recordOf(Step step, Declaration applied, Optional<UndoRecord.Trace> trace) {
    String key = UndoRecordKeys.of(step, scope);
    UndoRecord before = byKey.get(key);
    return new UndoRecord(
        before == null ? ++lastNumber : before.number(),
        scope,
        key,
        applied,
        step.uids().owned(),
        dependants.getOrDefault(step.id(), before == null ? List.of() : before.dependants()),
        trace);
  }

  /** The graph takes over the record of each thing that it declares, under whatever name. */
  public void enter(GraphScope entered, CompiledGraph graph, boolean adopt) {
    scope = entered;
    declared = new HashMap<>();
    dependants = new HashMap<>();
    if (byKey.isEmpty() && !graph.isUndoable()) {
      return;
    }
    DependantFinder edges = new DependantFinder(graph);
    for (Step step : graph.steps()) {
      if (step instanceof Step.Bound) {
        declared.merge(
            UndoRecordKeys.of(step, scope),
            step,
            (first, later) -> first.isUndoable() && !later.isUndoable() ? first : later);
      }
      if (step.isUndoable()) {
        dependants.put(step.id(), edges.of(step));
      }
    }
    Map<ResourceId, ResourceId> renamed = new HashMap<>();
    Map<List<Object>, Step> newcomers = stepsWithoutRecord();
    for (UndoRecord memo : all()) {
      Step step = declared.get(memo.key());
      if (step == null && isKnownOnlyByName(memo)) {
        step = newcomers.remove(kindAndFields(memo.declared()));
      }
      if (step != null) {
        takeOver(memo, step, renamed);
      } else if (adopt && memo.scope().graph().equals(scope.graph())) {
        put(inCurrentScope(memo, memo.key(), memo.id(), memo.dependants()));
      }
    }
    followRenames(renamed);
  }

  /** Steps that have no record, by kind and fields. */
  private Map<List<Object>, Step> stepsWithoutRecord() {
    Map<List<Object>, Step> newcomers = new HashMap<>();
    declared.forEach((key, step) -> {
      if (!byKey.containsKey(key) && key.equals(UndoRecordKeys.byName(step.id(), scope))) {
        newcomers.put(kindAndFields(step.declared()), step);
      }
    });
    return newcomers;
  }

  private static List<Object> kindAndFields(Declaration declaration) {
    return List.of(declaration.id().kind(), RecordedFields.masked(declaration.fields()));
  }

  private boolean isKnownOnlyByName(UndoRecord memo) {
    return memo.key().equals(UndoRecordKeys.byName(memo.id(), memo.scope()))
        && memo.scope().source().equals(scope.source());
  }

  private void takeOver(UndoRecord memo, Step step, Map<ResourceId, ResourceId> renamed) {
    if (step.meta().noop()) {
      return;
    }
    if (memo.scope().equals(scope) && !memo.id().equals(step.id())) {
      renamed.put(memo.id(), step.id());
    }
    String key = UndoRecordKeys.of(step, scope);
    if (!step.isUndoable() || !key.equals(memo.key())) {
      drop(memo);
    }
    if (step.isUndoable()) {
      put(inCurrentScope(memo, key, step.id(), dependants.getOrDefault(step.id(), List.of())));
    }
  }

  /** Those that have gone must still wait for what is now called otherwise. */
  private void followRenames(Map<ResourceId, ResourceId> renamed) {
    for (UndoRecord memo : renamed.isEmpty() ? List.<UndoRecord>of() : gone()) {
      List<UndoRecord.Dependant> now =
          memo.dependants().stream()
              .map(one ->
                  new UndoRecord.Dependant(
                      renamed.getOrDefault(one.id(), one.id()), one.notified()))
              .toList();
      put(inCurrentScope(memo, memo.key(), memo.id(), now));
    }
  }

  private UndoRecord inCurrentScope(
      UndoRecord memo, String key, ResourceId id, List<UndoRecord.Dependant> after) {
    return new UndoRecord(
        memo.number(), scope, key, memo.declaredAs(id), memo.owned(), after, memo.trace());
  }

  /** This scope's records of things that its graph does not declare, oldest first. */
  public List<UndoRecord> gone() {
    return byKey.values().stream()
        .filter(memo -> memo.scope().equals(scope) && !declared.containsKey(memo.key()))
        .sorted(Comparator.comparingLong(UndoRecord::number))
        .toList();
  }

  /** What {@link #gone} would give if the graph entered. It changes nothing. */
  public List<UndoRecord> goneUnder(GraphScope entered, CompiledGraph graph, boolean adopt) {
    List<UndoRecord> undeclared = new ArrayList<>();
    for (UndoRecord memo : byKey.values()) {
      if (memo.owned().isEmpty() || !graph.declares(memo.owned().getFirst())) {
        undeclared.add(memo);
      }
    }
    if (undeclared.isEmpty()) {
      return List.of();
    }
    UndoRecordIndex trial = new UndoRecordIndex(undeclared);
    trial.enter(entered, graph, adopt);
    return trial.gone();
  }

  /** The scopes that have records. */
  public Set<GraphScope> scopes() {
    Set<GraphScope> scopes = new HashSet<>();
    for (UndoRecord memo : byKey.values()) {
      scopes.add(memo.scope());
    }
    return scopes;
  }

  /** Records that this graph would remove, had it come from their source. */
  public List<UndoRecord> leftByOtherSources() {
    return byKey.values().stream()
        .filter(memo -> memo.scope().graph().equals(scope.graph()) && !memo.scope().equals(scope))
        .filter(memo -> memo.trace().isPresent() && !declared.containsKey(memo.key()))
        .toList();
  }
}
