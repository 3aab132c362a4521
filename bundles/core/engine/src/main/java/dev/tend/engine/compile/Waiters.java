package dev.tend.engine.compile;

import dev.tend.api.Failure;
import dev.tend.api.graph.Declaration;
import dev.tend.api.graph.ResourceId;
import dev.tend.engine.bind.InstalledKind;
import dev.tend.engine.bind.Meta;
import dev.tend.engine.secret.SecretRecovery;
import dev.tend.engine.spi.Memo;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Adds removals to a graph. Each waits for what used to come after it. */
public final class Waiters {
  private Waiters() {}

  public static CompiledGraph extend(CompiledGraph graph, List<Removal> removals, Kinds kinds)
      throws InterruptedException {
    if (removals.isEmpty()) {
      return graph;
    }
    Map<ResourceId, Step> steps = new LinkedHashMap<>();
    graph.steps().forEach(step -> steps.put(step.id(), step));
    bind(removals.stream().filter(removal -> removal.memo().trace().isPresent()).toList(), kinds)
        .forEach(step -> steps.put(step.id(), step));
    for (Removal removal : removals) {
      steps.computeIfAbsent(
          Removal.idOf(removal.memo()), _ -> unchanged(removal.memo(), kinds).undoing(removal));
    }
    Assembly assembly = new Assembly(graph);
    steps.values().forEach(assembly::add);
    graph.links().forEach(link -> assembly.link(link.from(), link.to(), link.notifies()));
    for (Removal removal : removals) {
      Step step = Objects.requireNonNull(steps.get(Removal.idOf(removal.memo())));
      removal
          .after()
          .forEach(id -> assembly.link(Objects.requireNonNull(steps.get(id)), step, false));
    }
    for (Removal removal : removals) {
      Step step = Objects.requireNonNull(steps.get(Removal.idOf(removal.memo())));
      removal
          .notifies()
          .forEach(id -> assembly.link(step, Objects.requireNonNull(steps.get(id)), true));
    }
    return assembly.build();
  }

  /** One that Tend never changed needs no kind, and only its record goes. */
  private static Step unchanged(Memo memo, Kinds kinds) {
    Optional<String> note;
    try {
      note = kinds.find(memo.id().kind()).flatMap(kind -> Leftovers.ofUnchanged(memo, kind));
    } catch (RuntimeException | LinkageError brokenKind) {
      note = Optional.empty();
    }
    return note.isPresent()
        ? Step.staying(memo.id(), note.get())
        : Step.of(Removal.idOf(memo), Map::of);
  }

  /** In rounds, because several may have had one name. */
  private static List<Step> bind(List<Removal> removals, Kinds kinds) throws InterruptedException {
    List<Step> steps = new ArrayList<>();
    SecretRecovery secrets = new SecretRecovery(kinds.machine());
    for (List<Removal> left = removals; !left.isEmpty(); ) {
      Map<ResourceId, Removal> round = new LinkedHashMap<>();
      left =
          left.stream()
              .filter(removal -> round.putIfAbsent(removal.memo().id(), removal) != null)
              .toList();
      List<Declaration> declarations = new ArrayList<>();
      for (Removal removal : round.values()) {
        Declaration recorded = removal.memo().declared();
        try {
          declarations.add(secrets.restore(recorded));
        } catch (Failure lost) {
          steps.add(Step.defective(recorded, Meta.DEFAULT, null, lost.message()).undoing(removal));
        }
      }
      Steps maker =
          new Steps(kinds, Purpose.COLLECT, Set.of(), new ArrayList<>(), new ArrayList<>());
      for (Step step : maker.of(declarations).values()) {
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
                        Meta.DEFAULT,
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
