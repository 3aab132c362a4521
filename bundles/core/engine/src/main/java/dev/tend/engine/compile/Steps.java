package dev.tend.engine.compile;

import dev.tend.api.graph.Declaration;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Problem;
import dev.tend.api.graph.ResourceId;
import dev.tend.api.graph.Spelling;
import dev.tend.api.kind.Uid;
import dev.tend.engine.bind.InstalledKind;
import dev.tend.engine.bind.Meta;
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
final class Steps {
  private final Kinds kinds;
  private final Purpose purpose;
  private final Set<ResourceId> incomplete;
  private final List<Problem> problems;
  private final List<Problem> notes;
  private final Map<ResourceId, Step> made = new HashMap<>();
  private final Map<ResourceId, String> objections = new HashMap<>();

  /** Who owns what, kept only while rebinding. */
  private final Map<Uid, Step> owners = new HashMap<>();

  Steps(
      Kinds kinds,
      Purpose purpose,
      Set<ResourceId> incomplete,
      List<Problem> problems,
      List<Problem> notes) {
    this.kinds = kinds;
    this.purpose = purpose;
    this.incomplete = incomplete;
    this.problems = problems;
    this.notes = notes;
  }

  /** Takes a step over from the graph in force. What it owns stays its own. */
  void keep(Step step) {
    made.put(step.id(), step);
    for (Uid uid : step.uids().owned()) {
      owners.put(uid, step);
    }
  }

  /** The steps in the order of their declarations, with repeats merged. */
  Map<ResourceId, Step> of(List<Declaration> resources) throws InterruptedException {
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
    Binding binding = new Binding(name, kinds, declarations, incomplete);
    List<Binding.Result> results = binding.await();
    if (binding.isMissing()) {
      (purpose.waitsForKinds() ? notes : problems)
          .add(missingKind(name, declarations.getFirst().place(), kinds, purpose));
    }
    for (int i = 0; i < declarations.size(); i++) {
      Declaration declared = declarations.get(i);
      int before = problems.size();
      made.put(declared.id(), stepOf(declared, binding.kind(), results.get(i)));
      if (purpose == Purpose.COLLECT && problems.size() > before) {
        objections.put(declared.id(), problems.get(before).message());
      }
    }
  }

  static Problem missingKind(String name, Place place, Kinds kinds, Purpose purpose) {
    String waits = purpose.waitsForKinds() ? ", so its resources wait" : "";
    return new Problem(
        place,
        "the kind \"" + name + "\" is not installed" + waits + Spelling.hint(name, kinds.names()));
  }

  /** What is wrong with a collected resource, if anything. */
  @Nullable String objectionTo(ResourceId id) {
    return objections.get(id);
  }

  private Step stepOf(
      Declaration declared, @Nullable InstalledKind<?> kind, Binding.Result result) {
    Meta meta = Meta.of(declared, problems);
    String fault = result.fault();
    if (fault != null) {
      if (purpose == Purpose.VALIDATE) {
        problems.add(new Problem(declared.place(), declared.id() + ": " + fault));
      }
      return Step.defective(declared, meta, kind, fault);
    }
    Step step =
        new Step(declared, meta, kind, result.bound(), result.uids()).using(result.providers());
    if (purpose != Purpose.REBIND) {
      problems.addAll(result.problems());
      return step;
    }
    List<Problem> found = result.problems().isEmpty() ? clashesOf(step) : result.problems();
    if (found.isEmpty()) {
      keep(step);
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
        return List.of(Owners.clash(uid, owner, step));
      }
    }
    return List.of();
  }
}
