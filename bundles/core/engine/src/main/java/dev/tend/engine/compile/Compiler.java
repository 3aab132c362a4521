package dev.tend.engine.compile;

import dev.tend.api.graph.Declaration;
import dev.tend.api.graph.Edge;
import dev.tend.api.graph.Graph;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Problem;
import dev.tend.api.graph.ResourceId;
import dev.tend.api.graph.Spelling;
import dev.tend.api.graph.Value;
import dev.tend.api.kind.Output;
import dev.tend.api.kind.Uids;
import dev.tend.engine.bind.Bound;
import dev.tend.engine.bind.InstalledKind;
import dev.tend.engine.bind.Meta;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The compilation of one graph. It goes on past a problem, so as to report them all. */
public final class Compiler {
  /** Each suggestion reads every name in the graph, so only the first few problems get one. */
  private static final int MOST_SUGGESTIONS = 100;

  /** What a kind that is not installed means. */
  public enum MissingKind {
    IS_AN_ERROR,
    WAITS
  }

  private final Kinds kinds;
  private final MissingKind missingKind;
  private final Set<ResourceId> incomplete;
  private final List<Problem> problems = new ArrayList<>();
  private final List<Problem> notes = new ArrayList<>();
  private final Map<String, Optional<InstalledKind<?>>> kindsUsed = new HashMap<>();
  private final Map<ResourceId, Step> steps = new LinkedHashMap<>();
  private final Ordering ordering = new Ordering();

  private Compiler(Kinds kinds, MissingKind missingKind, Set<ResourceId> incomplete) {
    this.kinds = kinds;
    this.missingKind = missingKind;
    this.incomplete = incomplete;
  }

  public static CompiledGraph compile(Graph graph, Kinds kinds, MissingKind missingKind)
      throws InvalidGraphException {
    Compiler compiler = new Compiler(kinds, missingKind, Set.of());
    CompiledGraph compiled = compiler.build(graph);
    if (!compiler.problems.isEmpty()) {
      throw compiler.refusal();
    }
    return compiled;
  }

  /** Adds to a GAPI's problems those in the part of the graph that it could read. */
  public static InvalidGraphException complete(
      InvalidGraphException found, Kinds kinds, MissingKind missingKind) {
    Compiler compiler = new Compiler(kinds, missingKind, found.incomplete());
    compiler.problems.addAll(found.problems());
    if (found.readable().isPresent()) {
      var _ = compiler.build(found.readable().get());
    }
    return compiler.refusal();
  }

  private InvalidGraphException refusal() {
    Comparator<Place> byPlace =
        Comparator.comparing(Place::file)
            .thenComparingInt(Place::line)
            .thenComparingInt(Place::column);
    return new InvalidGraphException(
        problems.stream()
            .distinct()
            .sorted(Comparator.comparing(Problem::place, byPlace))
            .toList());
  }

  private CompiledGraph build(Graph graph) {
    for (Declaration declared : graph.resources()) {
      declare(declared);
    }
    for (Edge edge : graph.edges()) {
      link(edge);
    }
    for (Step step : steps.values()) {
      for (Value.Reference reference : step.references()) {
        link(reference, step);
      }
    }
    Owners owners = new Owners(steps.values(), problems);
    owners.addAutoEdges(steps.values(), ordering);
    List<Step> order = ordering.sort(problems, notes);
    return new CompiledGraph(graph, order, ordering.links(), owners.declared(), notes);
  }

  private void declare(Declaration declared) {
    Step earlier = steps.get(declared.id());
    if (earlier == null) {
      Step step = bind(declared);
      steps.put(declared.id(), step);
      ordering.add(step);
    } else if (!earlier.isDeclaredAs(declared) && !incomplete.contains(declared.id())) {
      problems.add(
          new Problem(
              declared.place(),
              declared.id()
                  + " is already declared differently at "
                  + earlier.declared().place()
                  + "; rename one, or make them the same"));
    }
  }

  private Step bind(Declaration declared) {
    Meta meta = Meta.of(declared, problems);
    InstalledKind<?> kind = kindOf(declared);
    if (kind != null) {
      try {
        boolean lacking = incomplete.contains(declared.id());
        Bound<?> bound = kind.bind(declared, declared.fields(), lacking, problems);
        return new Step(declared, meta, kind, bound, bound == null ? Uids.NONE : bound.uids());
      } catch (RuntimeException | LinkageError e) {
        String fault = ": its kind failed to read it, with " + e.getClass().getName();
        problems.add(new Problem(declared.place(), declared.id() + fault));
      }
    }
    return new Step(declared, meta, kind, null, Uids.NONE);
  }

  private @Nullable InstalledKind<?> kindOf(Declaration declared) {
    Optional<InstalledKind<?>> kind = kindsUsed.get(declared.id().kind());
    if (kind == null) {
      kind = lookUp(declared.id().kind(), declared.place());
      kindsUsed.put(declared.id().kind(), kind);
    }
    return kind.orElse(null);
  }

  private Optional<InstalledKind<?>> lookUp(String name, Place place) {
    try {
      Optional<InstalledKind<?>> kind = kinds.find(name);
      if (kind.isEmpty()) {
        boolean waits = missingKind == MissingKind.WAITS;
        String message =
            "the kind \"" + name + "\" is not installed" + (waits ? ", so its resources wait" : "");
        (waits ? notes : problems)
            .add(new Problem(place, message + Spelling.hint(name, kinds.names())));
      }
      return kind;
    } catch (IllegalArgumentException e) {
      problems.add(new Problem(place, "the kind \"" + name + "\" is broken: " + e.getMessage()));
      return Optional.empty();
    }
  }

  private void link(Edge edge) {
    Step from = find(edge.from(), edge.place());
    Step to = find(edge.to(), edge.place());
    if (from == null || to == null) {
      return;
    }
    InstalledKind<?> kind = from.kind();
    Link link = ordering.link(from, to, false, edge.place());
    if (edge.type() == Edge.Type.NOTIFY
        || (edge.type() == Edge.Type.PLAIN
            && kind != null
            && kind.resource().notifiesByDefault())) {
      link.alsoNotify();
    }
  }

  private void link(Value.Reference reference, Step reader) {
    Step producer = find(reference.resource(), reference.place());
    if (producer == null) {
      return;
    }
    ordering.link(producer, reader, false, reference.place());
    InstalledKind<?> kind = producer.kind();
    if (kind != null) {
      List<String> outputs = kind.outputs().stream().map(Output::name).toList();
      if (!outputs.contains(reference.output())) {
        String hint =
            outputs.isEmpty() ? ", nor any other" : Spelling.hint(reference.output(), outputs);
        String message = producer.id() + " has no output \"" + reference.output() + "\"" + hint;
        problems.add(new Problem(reference.place(), message));
      }
    }
  }

  private @Nullable Step find(ResourceId id, Place place) {
    Step step = steps.get(id);
    if (step == null) {
      problems.add(new Problem(place, id + " is not in the graph" + suggestionFor(id)));
    }
    return step;
  }

  private String suggestionFor(ResourceId id) {
    Optional<String> nearest = Optional.empty();
    if (problems.size() < MOST_SUGGESTIONS) {
      List<String> known = steps.keySet().stream().map(ResourceId::toString).toList();
      nearest =
          Spelling.nearest(id.toString(), known)
              .or(() -> known.stream().filter(k -> k.endsWith("[" + id.name() + "]")).findFirst());
    }
    return nearest
        .map(name -> "; did you mean " + name + "?")
        .orElse("; declare it, or name another");
  }
}
