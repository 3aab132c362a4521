package dev.tend.engine.compile;

import dev.tend.api.graph.Declaration;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Problem;
import dev.tend.api.graph.ResourceId;
import dev.tend.api.graph.Spelling;
import dev.tend.api.kind.Uid;
import dev.tend.engine.bind.InstalledKind;
import dev.tend.engine.bind.KindBinder;
import dev.tend.engine.bind.KindRegistry;
import dev.tend.engine.bind.MetaParameters;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Makes one step of each declared resource. */
public final class StepFactory {
  private final KindRegistry kinds;
  private final CompileMode mode;
  private final Set<ResourceId> incomplete;
  private final List<Problem> problems;
  private final List<Problem> notes;
  private final Map<ResourceId, Step> made = new HashMap<>();
  private final Map<ResourceId, String> objections = new HashMap<>();

  /** Who owns what, kept only while rebinding. */
  private final Map<Uid, Step> owners = new HashMap<>();

  public StepFactory(
      KindRegistry kinds,
      CompileMode mode,
      Set<ResourceId> incomplete,
      List<Problem> problems,
      List<Problem> notes) {
    this.kinds = kinds;
    this.mode = mode;
    this.incomplete = incomplete;
    this.problems = problems;
    this.notes = notes;
  }

  /** Takes a step over from the graph in force. What it owns stays its own. */
  void reuse(Step step) {
    made.put(step.id(), step);
    for (Uid uid : step.uids().owned()) {
      owners.put(uid, step);
    }
  }

  /** The steps in the order of their declarations, with repeats merged. */
  public Map<ResourceId, Step> create(List<Declaration> resources) throws InterruptedException {
    Set<ResourceId> seen = new HashSet<>(made.keySet());
    Map<String, List<Declaration>> byKind = new LinkedHashMap<>();
    for (Declaration declared : resources) {
      if (seen.add(declared.id())) {
        byKind.computeIfAbsent(declared.id().kind(), _ -> new ArrayList<>()).add(declared);
      }
    }
    for (Map.Entry<String, List<Declaration>> kind : byKind.entrySet()) {
      bind(kind.getKey(), kind.getValue());
    }
    Map<ResourceId, Step> steps = LinkedHashMap.newLinkedHashMap(made.size());
    for (Declaration declared : resources) {
      Step earlier =
          steps.putIfAbsent(declared.id(), Objects.requireNonNull(made.get(declared.id())));
      if (earlier != null
          && !earlier.isDeclaredAs(declared)
          && !incomplete.contains(declared.id())) {
        problems.add(
            new Problem(
                declared.place(),
                declared.id()
                    + " is already declared differently at "
                    + earlier.declared().place()
                    + "; rename one, or make them the same"));
      }
    }
    return steps;
  }

  private void bind(String name, List<Declaration> declarations) throws InterruptedException {
    KindBinder binder = new KindBinder(name, kinds, declarations, incomplete);
    List<KindBinder.Result> results = binder.await();
    if (binder.isMissing()) {
      (mode.waitsForKinds() ? notes : problems)
          .add(missingKind(name, declarations.getFirst().place(), kinds, mode));
    }
    for (int i = 0; i < declarations.size(); i++) {
      Declaration declared = declarations.get(i);
      int before = problems.size();
      made.put(declared.id(), stepOf(declared, binder.kind(), results.get(i)));
      if (mode == CompileMode.COLLECT && problems.size() > before) {
        objections.put(declared.id(), problems.get(before).message());
      }
    }
  }

  static Problem missingKind(String name, Place place, KindRegistry kinds, CompileMode mode) {
    String waits = mode.waitsForKinds() ? ", so its resources wait" : "";
    return new Problem(
        place,
        "the kind \"" + name + "\" is not installed" + waits + Spelling.hint(name, kinds.names()));
  }

  /** What is wrong with a collected resource, if anything. */
  public @Nullable String objectionTo(ResourceId id) {
    return objections.get(id);
  }

  private Step stepOf(
      Declaration declared, @Nullable InstalledKind<?> kind, KindBinder.Result result) {
    MetaParameters meta = MetaParameters.of(declared, problems);
    String fault = result.fault();
    if (fault != null) {
      if (mode == CompileMode.VALIDATE) {
        problems.add(new Problem(declared.place(), declared.id() + ": " + fault));
      }
      return Step.defective(declared, meta, kind, fault);
    }
    Step step =
        new Step(declared, meta, kind, result.bound(), result.uids()).using(result.providers());
    if (mode != CompileMode.REBIND) {
      problems.addAll(result.problems());
      return step;
    }
    List<Problem> found = result.problems().isEmpty() ? clashesOf(step) : result.problems();
    if (found.isEmpty()) {
      reuse(step);
      return step;
    }
    return Step.defective(
        declared,
        meta,
        kind,
        found.stream().map(Problem::toString).collect(Collectors.joining("; ")));
  }

  private List<Problem> clashesOf(Step step) {
    for (Uid uid : step.uids().owned()) {
      Step owner = owners.get(uid);
      if (owner != null) {
        return List.of(UidOwners.clash(uid, owner, step));
      }
    }
    return List.of();
  }
}
