package dev.tend.engine.compile;

import dev.tend.api.graph.Graph;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Problem;
import dev.tend.api.graph.ResourceId;
import dev.tend.api.graph.Sharing;
import dev.tend.engine.bind.InstalledKind;
import dev.tend.engine.bind.KindRegistry;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The compilation of one graph. It goes on past a problem, so as to report them all. */
public final class GraphCompiler {
  private final List<Problem> problems = new ArrayList<>();
  private final List<Problem> notes = new ArrayList<>();
  private final KindRegistry kinds;
  private final KnownExports knownExports;
  private final CompileMode mode;
  private final Set<ResourceId> incomplete;
  private final StepFactory stepFactory;

  private GraphCompiler(
      KindRegistry kinds, KnownExports knownExports, CompileMode mode, Set<ResourceId> incomplete) {
    this.kinds = kinds;
    this.knownExports = knownExports;
    this.mode = mode;
    this.incomplete = incomplete;
    stepFactory = new StepFactory(kinds, mode, incomplete, problems, notes);
  }

  public static CompiledGraph compile(
      Graph graph, KindRegistry kinds, KnownExports knownExports, CompileMode mode)
      throws InvalidGraphException, InterruptedException {
    GraphCompiler compiler = new GraphCompiler(kinds, knownExports, mode, Set.of());
    CompiledGraph compiled = compiler.build(graph, null);
    if (!compiler.problems.isEmpty()) {
      throw compiler.refusal();
    }
    return compiled;
  }

  /** Binds a graph to the kinds that serve now. Gives null if none of its own have changed. */
  public static @Nullable CompiledGraph rebind(
      CompiledGraph graph, KindRegistry kinds, KnownExports knownExports)
      throws InterruptedException {
    Set<String> installed = kinds.names();
    Map<String, Boolean> changed = new HashMap<>();
    GraphCompiler compiler = new GraphCompiler(kinds, knownExports, CompileMode.REBIND, Set.of());
    for (Step step : ownStepsOf(graph)) {
      InstalledKind<?> kind = step.kind();
      if (!changed.computeIfAbsent(
              step.id().kind(),
              name ->
                  kind != null
                      ? !kinds.isCurrent(kind)
                      : (step.defect() != null || installed.contains(name)))
          && step.defect() == null) {
        compiler.stepFactory.reuse(step);
      }
    }
    return changed.containsValue(true) || graph.collects() ? compiler.rebuild(graph) : null;
  }

  /** Compiles a graph again, with what is exported now. */
  public static CompiledGraph recollect(
      CompiledGraph graph, KindRegistry kinds, KnownExports knownExports)
      throws InterruptedException {
    GraphCompiler compiler = new GraphCompiler(kinds, knownExports, CompileMode.REBIND, Set.of());
    ownStepsOf(graph).forEach(compiler.stepFactory::reuse);
    return compiler.rebuild(graph);
  }

  private static List<Step> ownStepsOf(CompiledGraph graph) {
    Set<ResourceId> own = new HashSet<>();
    graph.source().resources().forEach(declared -> own.add(declared.id()));
    return graph.steps().stream().filter(step -> own.contains(step.id())).toList();
  }

  private CompiledGraph rebuild(CompiledGraph graph) throws InterruptedException {
    CompiledGraph rebuilt = build(graph.source(), graph.harvest());
    // What is left, such as a reference to an output that is gone, fails at that resource's turn.
    rebuilt.notes().addAll(problems);
    return rebuilt;
  }

  /** Adds to a GAPI's problems those in the part of the graph that it could read. */
  public static InvalidGraphException addProblemsOfReadablePart(
      InvalidGraphException found, KindRegistry kinds, CompileMode mode)
      throws InterruptedException {
    GraphCompiler compiler =
        new GraphCompiler(kinds, KnownExports.none(""), mode, found.incomplete());
    compiler.problems.addAll(found.problems());
    if (found.readable().isPresent()) {
      var _ = compiler.build(found.readable().get(), null);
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

  private CompiledGraph build(Graph graph, @Nullable CollectedResources earlier)
      throws InterruptedException {
    Map<ResourceId, Step> steps = stepFactory.create(graph.resources());
    SharingRules.checkLocks(steps.values(), problems);
    Sharing sharing = graph.sharing();
    if (mode != CompileMode.REBIND
        && !(sharing.exports().isEmpty()
            && sharing.collects().isEmpty()
            && sharing.gaps().isEmpty()
            && sharing.facts().isEmpty())) {
      SharingRules.check(sharing, kinds, mode, incomplete, problems, notes);
    }
    CollectedResources collectedResources = null;
    if (!sharing.collects().isEmpty()) {
      collectedResources = new CollectedResources(new ExportSelector(sharing, knownExports), kinds);
      collectedResources.collectAll(steps, earlier);
    }
    ExplicitEdges explicitEdges =
        new ExplicitEdges(graph, steps, collectedResources, knownExports.areKnown(), problems);
    StepGraph stepGraph = explicitEdges.connect();
    UidOwners owners = new UidOwners(steps.values(), problems);
    owners.addAutoEdges(steps.values(), stepGraph);
    FootprintEdges footprints = new FootprintEdges(steps.values(), kinds);
    footprints.addAutoEdges(steps.values(), stepGraph);
    footprints.kept().forEach(owners::declare);
    List<Step> order = stepGraph.sort(problems, notes);
    return new CompiledGraph(
        graph,
        order,
        stepGraph.edges(),
        owners,
        notes,
        collectedResources == null
            ? null
            : new CompiledGraph.Collected(
                collectedResources,
                new GraphPatcher(
                    collectedResources, owners, footprints, explicitEdges.named(), steps),
                knownExports.areKnown()));
  }
}
