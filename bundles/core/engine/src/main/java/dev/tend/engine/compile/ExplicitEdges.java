package dev.tend.engine.compile;

import dev.tend.api.graph.Barriers;
import dev.tend.api.graph.Collect;
import dev.tend.api.graph.Declaration;
import dev.tend.api.graph.Edge;
import dev.tend.api.graph.Graph;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Problem;
import dev.tend.api.graph.ResourceId;
import dev.tend.api.graph.RoleUse;
import dev.tend.api.graph.Sharing;
import dev.tend.api.graph.Spelling;
import dev.tend.api.graph.Value;
import dev.tend.api.kind.Output;
import dev.tend.engine.bind.InstalledKind;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Adds the edges that a graph spells out: its own, those of references, and those of collects. */
final class ExplicitEdges {
  /** Each suggestion reads every name in the graph, so only the first few problems get one. */
  private static final int MAX_SUGGESTIONS = 100;

  private static final String NO_WORLD = "it needs the World, which has not been reached";

  private final Graph graph;
  private final Map<ResourceId, Step> steps;
  private final @Nullable CollectedResources collected;
  private final boolean exportsAreKnown;
  private final List<Problem> problems;
  private final StepGraph stepGraph = new StepGraph();
  private final Set<ResourceId> named = new HashSet<>();

  /** The map has the graph's own steps. {@link #connect} adds collected and awaited ones. */
  ExplicitEdges(
      Graph graph,
      Map<ResourceId, Step> steps,
      @Nullable CollectedResources collected,
      boolean exportsAreKnown,
      List<Problem> problems) {
    this.graph = graph;
    this.steps = steps;
    this.collected = collected;
    this.exportsAreKnown = exportsAreKnown;
    this.problems = problems;
  }

  /** The graph's own resources and all that it names. It is filled only if the graph collects. */
  Set<ResourceId> named() {
    return named;
  }

  StepGraph connect() {
    List<Step> own = List.copyOf(steps.values());
    for (Sharing.Gap gap : graph.sharing().gaps()) {
      Problem lack = gap.lack();
      gap.resource()
          .map(Declaration::id)
          .ifPresent(
              id -> steps.putIfAbsent(id, new Step.Awaited(id, lack.place(), lack.message())));
    }
    if (collected != null) {
      named.addAll(steps.keySet());
      collected.byId().forEach((id, resource) -> steps.putIfAbsent(id, resource.step()));
    }
    for (Step step : steps.values()) {
      stepGraph.add(step);
    }
    List<Edge> yielding = new ArrayList<>();
    for (Edge edge : graph.edges()) {
      if (edge.yields()) {
        yielding.add(edge);
      } else {
        addEdge(edge);
      }
    }
    for (Step step : own) {
      for (Value.Reference reference : step.references()) {
        addReferenceEdge(reference, step);
      }
    }
    if (collected != null) {
      addCollectEdges(collected.byId().values());
    }
    for (Edge edge : yielding) {
      addEdge(edge);
    }
    return stepGraph;
  }

  private void addEdge(Edge edge) {
    Step from = find(edge.from(), edge.place(), edge.use());
    Step to = find(edge.to(), edge.place(), edge.use());
    // Only the scheduler looks at a preferred order.
    if (from == null || to == null || edge.type() == Edge.Type.PREFER) {
      return;
    }
    if (edge.yields()) {
      stepGraph.addYieldingEdge(from, to, edge.type(), edge.place());
    } else {
      stepGraph.addEdge(from, to, edge.type(), false, edge.place());
    }
  }

  /** A collect's edges are auto-edges, so that no export can put a cycle into a running graph. */
  private void addCollectEdges(Collection<CollectedResource> resources) {
    for (Collect collect : graph.sharing().collects()) {
      collect.ties().forEach(tie -> find(tie.other(), tie.place(), collect.use()));
    }
    for (CollectedResource resource : resources) {
      Step step = Objects.requireNonNull(steps.get(resource.step().id()));
      for (Collect.Tie tie : resource.selection().ties()) {
        Step other = steps.get(tie.other());
        if (other != null && !other.equals(step)) {
          boolean in = tie.otherIsFirst();
          stepGraph.addEdge(in ? other : step, in ? step : other, tie.type(), true, tie.place());
        }
      }
    }
  }

  private void addReferenceEdge(Value.Reference reference, Step reader) {
    Optional<RoleUse> use = reader.declared().use();
    Step producer = find(reference.resource(), reference.place(), use);
    if (producer == null) {
      return;
    }
    stepGraph.addEdge(producer, reader, Edge.Type.ORDER, false, reference.place());
    InstalledKind<?> kind = producer.kind();
    if (kind != null) {
      List<String> outputs = kind.outputs().stream().map(Output::name).toList();
      if (!outputs.contains(reference.output())) {
        String hint =
            outputs.isEmpty() ? ", nor any other" : Spelling.hint(reference.output(), outputs);
        String message = producer.id() + " has no output \"" + reference.output() + "\"" + hint;
        problems.add(new Problem(reference.place(), message, use));
      }
    }
  }

  private @Nullable Step find(ResourceId id, Place place, Optional<RoleUse> use) {
    if (collected != null) {
      named.add(id);
    }
    Step step = steps.get(id);
    if (step != null) {
      return step;
    }
    if (Barriers.isBarrier(id)) {
      step = new Step.Barrier(id, place, use);
    } else {
      String wait = reasonToAwait(id);
      if (wait == null) {
        problems.add(new Problem(place, id + " is not in the graph" + suggestionFor(id), use));
        return null;
      }
      step = new Step.Awaited(id, place, wait);
    }
    steps.put(id, step);
    stepGraph.add(step);
    return step;
  }

  private @Nullable String reasonToAwait(ResourceId id) {
    if (collected != null && collected.selector().couldCollect(id)) {
      return exportsAreKnown ? "the graph names it, but no host exports it" : NO_WORLD;
    }
    return graph.sharing().gaps().stream().anyMatch(gap -> gap.resource().isEmpty())
        ? NO_WORLD
        : null;
  }

  private String suggestionFor(ResourceId id) {
    List<String> known =
        problems.size() < MAX_SUGGESTIONS
            ? steps.keySet().stream()
                .filter(it -> !Barriers.isBarrier(it))
                .map(ResourceId::toString)
                .toList()
            : List.of();
    return Spelling.nearest(id.toString(), known)
        .or(() -> known.stream().filter(k -> k.endsWith("[" + id.name() + "]")).findFirst())
        .map(name -> "; did you mean " + name + "?")
        .orElse("; declare it, or name another");
  }
}
