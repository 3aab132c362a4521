package dev.tend.engine.compile;

import dev.tend.api.graph.Edge;
import dev.tend.api.graph.Graph;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Problem;
import dev.tend.api.graph.ResourceId;
import dev.tend.api.graph.Spelling;
import dev.tend.api.graph.Value;
import dev.tend.api.kind.Output;
import dev.tend.engine.bind.InstalledKind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The compilation of one graph. It goes on past a problem, so as to report them all. */
public final class Compiler {
  /** Each suggestion reads every name in the graph, so only the first few problems get one. */
  private static final int MOST_SUGGESTIONS = 100;

  private final List<Problem> problems = new ArrayList<>();
  private final List<Problem> notes = new ArrayList<>();
  private final Ordering ordering = new Ordering();
  private final Steps maker;
  private Map<ResourceId, Step> steps = Map.of();

  private Compiler(Kinds kinds, Purpose purpose, Set<ResourceId> incomplete) {
    maker = new Steps(kinds, purpose, incomplete, problems, notes);
  }

  public static CompiledGraph compile(Graph graph, Kinds kinds, Purpose purpose)
      throws InvalidGraphException, InterruptedException {
    Compiler compiler = new Compiler(kinds, purpose, Set.of());
    CompiledGraph compiled = compiler.build(graph);
    if (!compiler.problems.isEmpty()) {
      throw compiler.refusal();
    }
    return compiled;
  }

  /** Binds a graph to the kinds that serve now. Gives null if none of its own have changed. */
  public static @Nullable CompiledGraph rebind(CompiledGraph graph, Kinds kinds)
      throws InterruptedException {
    Set<String> installed = kinds.names();
    Map<String, Boolean> changed = new HashMap<>();
    Compiler compiler = new Compiler(kinds, Purpose.REBIND, Set.of());
    for (Step step : graph.steps()) {
      InstalledKind<?> kind = step.kind();
      if (!changed.computeIfAbsent(
              step.id().kind(),
              name ->
                  kind != null
                      ? !kinds.serves(kind)
                      : step.defect() != null || installed.contains(name))
          && step.defect() == null) {
        compiler.maker.keep(step);
      }
    }
    if (!changed.containsValue(true)) {
      return null;
    }
    CompiledGraph rebound = compiler.build(graph.source());
    // What is left, such as a reference to an output that is gone, fails at that resource's turn.
    rebound.notes().addAll(compiler.problems);
    return rebound;
  }

  /** Adds to a GAPI's problems those in the part of the graph that it could read. */
  public static InvalidGraphException complete(
      InvalidGraphException found, Kinds kinds, Purpose purpose) throws InterruptedException {
    Compiler compiler = new Compiler(kinds, purpose, found.incomplete());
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

  private CompiledGraph build(Graph graph) throws InterruptedException {
    steps = maker.of(graph.resources());
    for (Step step : steps.values()) {
      ordering.add(step);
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

  private void link(Edge edge) {
    Step from = find(edge.from(), edge.place());
    Step to = find(edge.to(), edge.place());
    if (from == null || to == null) {
      return;
    }
    InstalledKind<?> kind = from.kind();
    Link link = ordering.link(from, to, false, edge.place());
    if (edge.type() == Edge.Type.NOTIFY
        || (edge.type() == Edge.Type.PLAIN && kind != null && kind.notifiesByDefault())) {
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
