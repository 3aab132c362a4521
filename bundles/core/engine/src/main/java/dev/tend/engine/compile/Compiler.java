package dev.tend.engine.compile;

import dev.tend.api.graph.Graph;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Problem;
import dev.tend.api.graph.ResourceId;
import dev.tend.api.graph.Sharing;
import dev.tend.engine.bind.InstalledKind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The compilation of one graph. It goes on past a problem, so as to report them all. */
public final class Compiler {
  private final List<Problem> problems = new ArrayList<>();
  private final List<Problem> notes = new ArrayList<>();
  private final Kinds kinds;
  private final Offers offers;
  private final Purpose purpose;
  private final Set<ResourceId> incomplete;
  private final Steps maker;

  private Compiler(Kinds kinds, Offers offers, Purpose purpose, Set<ResourceId> incomplete) {
    this.kinds = kinds;
    this.offers = offers;
    this.purpose = purpose;
    this.incomplete = incomplete;
    maker = new Steps(kinds, purpose, incomplete, problems, notes);
  }

  public static CompiledGraph compile(Graph graph, Kinds kinds, Offers offers, Purpose purpose)
      throws InvalidGraphException, InterruptedException {
    Compiler compiler = new Compiler(kinds, offers, purpose, Set.of());
    CompiledGraph compiled = compiler.build(graph, null);
    if (!compiler.problems.isEmpty()) {
      throw compiler.refusal();
    }
    return compiled;
  }

  /** Binds a graph to the kinds that serve now. Gives null if none of its own have changed. */
  public static @Nullable CompiledGraph rebind(CompiledGraph graph, Kinds kinds, Offers offers)
      throws InterruptedException {
    Set<String> installed = kinds.names();
    Map<String, Boolean> changed = new HashMap<>();
    Compiler compiler = new Compiler(kinds, offers, Purpose.REBIND, Set.of());
    for (Step step : ownStepsOf(graph)) {
      InstalledKind<?> kind = step.kind();
      if (!changed.computeIfAbsent(
              step.id().kind(),
              name ->
                  kind != null
                      ? !kinds.serves(kind)
                      : (step.defect() != null || installed.contains(name)))
          && step.defect() == null) {
        compiler.maker.keep(step);
      }
    }
    return changed.containsValue(true) || graph.collects() ? compiler.rebuild(graph) : null;
  }

  /** Compiles a graph again, with what is exported now. */
  public static CompiledGraph recollect(CompiledGraph graph, Kinds kinds, Offers offers)
      throws InterruptedException {
    Compiler compiler = new Compiler(kinds, offers, Purpose.REBIND, Set.of());
    ownStepsOf(graph).forEach(compiler.maker::keep);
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
  public static InvalidGraphException complete(
      InvalidGraphException found, Kinds kinds, Purpose purpose) throws InterruptedException {
    Compiler compiler = new Compiler(kinds, Offers.none(""), purpose, found.incomplete());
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

  private CompiledGraph build(Graph graph, @Nullable Harvest earlier) throws InterruptedException {
    Map<ResourceId, Step> steps = maker.of(graph.resources());
    SharingRules.checkLocks(steps.values(), problems);
    Sharing sharing = graph.sharing();
    if (purpose != Purpose.REBIND
        && !(sharing.exports().isEmpty()
            && sharing.collects().isEmpty()
            && sharing.gaps().isEmpty()
            && sharing.facts().isEmpty())) {
      SharingRules.check(sharing, kinds, purpose, incomplete, problems, notes);
    }
    Harvest harvest = null;
    if (!sharing.collects().isEmpty()) {
      harvest = new Harvest(new Picker(sharing, offers), kinds);
      harvest.gather(steps, earlier);
    }
    Wiring wiring = new Wiring(graph, steps, harvest, offers.areKnown(), problems);
    Ordering ordering = wiring.connect();
    Owners owners = new Owners(steps.values(), problems);
    owners.addAutoEdges(steps.values(), ordering);
    Survey survey = new Survey(steps.values(), kinds);
    survey.addAutoEdges(steps.values(), ordering);
    survey.kept().forEach(owners::declare);
    List<Step> order = ordering.sort(problems, notes);
    return new CompiledGraph(
        graph,
        order,
        ordering.links(),
        owners,
        notes,
        harvest == null
            ? null
            : new CompiledGraph.Collected(
                harvest,
                new Grafting(harvest, owners, survey, wiring.named(), steps),
                offers.areKnown()));
  }
}
