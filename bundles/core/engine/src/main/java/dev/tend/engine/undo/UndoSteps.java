package dev.tend.engine.undo;

import dev.tend.api.Failure;
import dev.tend.api.graph.Declaration;
import dev.tend.api.graph.ResourceId;
import dev.tend.engine.bind.InstalledKind;
import dev.tend.engine.bind.KindRegistry;
import dev.tend.engine.bind.MetaParameters;
import dev.tend.engine.compile.Assembly;
import dev.tend.engine.compile.CompileMode;
import dev.tend.engine.compile.CompiledGraph;
import dev.tend.engine.compile.PendingUndo;
import dev.tend.engine.compile.Step;
import dev.tend.engine.compile.StepFactory;
import dev.tend.engine.secret.SecretRecovery;
import dev.tend.engine.spi.UndoRecord;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Adds removals to a graph. Each waits for what used to come after it. */
public final class UndoSteps {
  private UndoSteps() {}

  public static CompiledGraph addTo(
      CompiledGraph graph, List<PendingUndo> removals, KindRegistry kinds)
      throws InterruptedException {
    if (removals.isEmpty()) {
      return graph;
    }
    Map<ResourceId, Step> steps = new LinkedHashMap<>();
    graph.steps().forEach(step -> steps.put(step.id(), step));
    bind(removals.stream().filter(removal -> removal.memo().trace().isPresent()).toList(), kinds)
        .forEach(step -> steps.put(step.id(), step));
    for (PendingUndo removal : removals) {
      steps.computeIfAbsent(
          PendingUndo.idOf(removal.memo()), _ -> unchanged(removal.memo(), kinds).undoing(removal));
    }
    Assembly assembly = new Assembly(graph);
    steps.values().forEach(assembly::add);
    graph.stepEdges().forEach(link -> assembly.link(link.from(), link.to(), link.notifies()));
    for (PendingUndo removal : removals) {
      Step step = Objects.requireNonNull(steps.get(PendingUndo.idOf(removal.memo())));
      removal
          .after()
          .forEach(id -> assembly.link(Objects.requireNonNull(steps.get(id)), step, false));
    }
    for (PendingUndo removal : removals) {
      Step step = Objects.requireNonNull(steps.get(PendingUndo.idOf(removal.memo())));
      removal
          .notifies()
          .forEach(id -> assembly.link(step, Objects.requireNonNull(steps.get(id)), true));
    }
    return assembly.build();
  }

  /** One that Tend never changed needs no kind, and only its record goes. */
  private static Step unchanged(UndoRecord memo, KindRegistry kinds) {
    Optional<String> note;
    try {
      note = kinds.find(memo.id().kind()).flatMap(kind -> LeftoverNotes.ofUnchanged(memo, kind));
    } catch (RuntimeException | LinkageError brokenKind) {
      note = Optional.empty();
    }
    return note.isPresent()
        ? Step.staying(memo.id(), note.get())
        : Step.of(PendingUndo.idOf(memo), Map::of);
  }

  /** In rounds, because several may have had one name. */
  private static List<Step> bind(List<PendingUndo> removals, KindRegistry kinds)
      throws InterruptedException {
    List<Step> steps = new ArrayList<>();
    SecretRecovery secrets = new SecretRecovery(kinds.machine());
    for (List<PendingUndo> left = removals; !left.isEmpty(); ) {
      Map<ResourceId, PendingUndo> round = new LinkedHashMap<>();
      left =
          left.stream()
              .filter(removal -> round.putIfAbsent(removal.memo().id(), removal) != null)
              .toList();
      List<Declaration> declarations = new ArrayList<>();
      for (PendingUndo removal : round.values()) {
        Declaration recorded = removal.memo().declared();
        try {
          declarations.add(secrets.restore(recorded));
        } catch (Failure lost) {
          steps.add(
              Step.defective(recorded, MetaParameters.DEFAULT, null, lost.message())
                  .undoing(removal));
        }
      }
      StepFactory maker =
          new StepFactory(
              kinds, CompileMode.COLLECT, Set.of(), new ArrayList<>(), new ArrayList<>());
      for (Step step : maker.create(declarations).values()) {
        String objection = maker.objectionTo(step.id());
        InstalledKind<?> kind = step.kind();
        // A kind without an undo has no secret in its record, and may refuse the stand-in.
        Step usable =
            objection == null
                ? step
                : kind != null && !kind.hasUndo()
                    ? Step.of(step.id(), Map::of)
                    : Step.defective(
                        step.declared(),
                        MetaParameters.DEFAULT,
                        step.kind(),
                        "its kind no longer takes the recorded fields ("
                            + objection
                            + "); undo it by hand, then run: tend ledger forget");
        steps.add(usable.undoing(Objects.requireNonNull(round.get(step.id()))));
      }
    }
    return steps;
  }
}
