package dev.tend.gapi.yaml;

import dev.tend.api.graph.Collect;
import dev.tend.api.graph.Declaration;
import dev.tend.api.graph.Edge;
import dev.tend.api.graph.Graph;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Problem;
import dev.tend.api.graph.ResourceId;
import dev.tend.api.graph.Sharing;
import dev.tend.api.graph.Value;
import dev.tend.gapi.yaml.syntax.ProblemCollector;
import dev.tend.gapi.yaml.syntax.WorldProblems;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Gathers what the readers find. Edges and references are checked at the end, when all resources
 * are known.
 */
final class GraphBuilder {
  /** What the name of an export starts with. */
  static final String EXPORT_PREFIX = "@@";

  /** One end of an edge, and where it is named. */
  record EdgeEnd(ResourceId id, Place place) {}

  private record PendingEdge(EdgeEnd from, EdgeEnd to, Edge.Type type, Place place) {
    List<ResourceId> pair() {
      return List.of(from.id(), to.id());
    }
  }

  private final ProblemCollector problems;
  private final List<Declaration> resources = new ArrayList<>();
  private final Set<ResourceId> declared = new HashSet<>();
  private final Set<ResourceId> incomplete = new HashSet<>();
  private final Map<ResourceId, Place> leftOut = new HashMap<>();
  private final Map<List<ResourceId>, PendingEdge> edgesByPair = new LinkedHashMap<>();
  private final List<PendingEdge> shorthands = new ArrayList<>();
  private final List<Declaration> exports = new ArrayList<>();
  private final List<Collect> collects = new ArrayList<>();
  private final List<Sharing.Gap> gaps = new ArrayList<>();
  private Optional<Value.Mapping> facts = Optional.empty();
  private @Nullable OnRemoveSetting onRemove;
  private boolean mayLackResources;

  GraphBuilder(ProblemCollector problems) {
    this.problems = problems;
  }

  ProblemCollector problems() {
    return problems;
  }

  static boolean isExport(ResourceId id) {
    return id.name().startsWith(EXPORT_PREFIX);
  }

  /** Sets the {@code on_remove} of later resources that have none. It does not apply to exports. */
  void setDefaultOnRemove(@Nullable OnRemoveSetting setting) {
    onRemove = setting;
  }

  private Declaration withDefaults(Declaration it) {
    return onRemove == null || isExport(it.id())
        ? it
        : new Declaration(it.id(), it.fields(), onRemove.addAsDefaultTo(it.meta()), it.place());
  }

  void declare(Declaration resource, boolean complete) {
    ResourceId id = resource.id();
    if (isExport(id)) {
      id = new ResourceId(id.kind(), id.name().substring(EXPORT_PREFIX.length()));
      exports.add(new Declaration(id, resource.fields(), resource.meta(), resource.place()));
    } else {
      resources.add(withDefaults(resource));
      declared.add(id);
    }
    if (!complete) {
      incomplete.add(id);
    }
  }

  /** Adds a resource that waits for something in the World. An export keeps the @@ in its name. */
  void declareWaiting(Declaration resource, Problem missing) {
    gaps.add(new Sharing.Gap(Optional.of(withDefaults(resource)), missing));
    declared.add(resource.id());
  }

  void collect(Collect collect) {
    collects.add(collect);
  }

  void setPublishedFacts(Value.@Nullable Mapping published) {
    facts = Optional.ofNullable(published);
  }

  /** Notes a resource that the condition at that place keeps out of the graph. */
  void leaveOut(ResourceId id, Place condition) {
    leftOut.put(id, condition);
  }

  /**
   * Reports a problem that may have kept resources from being read. Edges to undeclared resources
   * are then dropped, because an error for each would only mislead.
   */
  void reportUnread(InvalidGraphException cause) {
    problems.add(cause);
    mayLackResources |= !WorldProblems.accountFor(cause) || !problems.isEmpty();
  }

  /** Adds an entry of {@code edges}, in place of an earlier one for the same pair. */
  void addEdge(EdgeEnd from, EdgeEnd to, Edge.Type type, Place place) {
    PendingEdge edge = new PendingEdge(from, to, type, place);
    edgesByPair.put(edge.pair(), edge);
  }

  void addShorthand(EdgeEnd from, EdgeEnd to, Edge.Type type, Place place) {
    shorthands.add(new PendingEdge(from, to, type, place));
  }

  Graph build(String name, Optional<String> hostname) throws InvalidGraphException {
    if (!leftOut.isEmpty() || mayLackResources) {
      resources.replaceAll(this::withoutDanglingReferences);
    }
    for (Problem missing : problems.unreached()) {
      gaps.add(new Sharing.Gap(Optional.empty(), missing));
    }
    for (int i = 0; i < collects.size(); i++) {
      collects.set(i, completed(collects.get(i)));
    }
    Graph graph =
        new Graph(name, hostname, resources, edges(), new Sharing(exports, collects, facts, gaps));
    if (!problems.isEmpty()) {
      throw new InvalidGraphException(problems.toList(), graph, incomplete);
    }
    return graph;
  }

  private Collect completed(Collect it) {
    List<Collect.Tie> ties =
        it.ties().stream().filter(tie -> !isAbsenceExplained(tie.other())).toList();
    return new Collect(
        it.kind(),
        it.host(),
        it.name(),
        it.fields(),
        onRemove == null ? it.meta() : onRemove.addAsDefaultTo(it.meta()),
        it.folder(),
        it.allowed(),
        ties,
        it.place());
  }

  private List<Edge> edges() {
    for (PendingEdge edge : shorthands) {
      if (edge.type() == Edge.Type.NOTIFY) {
        edgesByPair.put(edge.pair(), edge);
      } else {
        edgesByPair.putIfAbsent(edge.pair(), edge);
      }
    }
    List<Edge> edges = new ArrayList<>(edgesByPair.size());
    for (PendingEdge edge : edgesByPair.values()) {
      ResourceId from = edge.from().id();
      ResourceId to = edge.to().id();
      if (!isAbsenceExplained(from) && !isAbsenceExplained(to)) {
        edges.add(new Edge(from, to, edge.type(), placeToReport(edge)));
      }
    }
    return edges;
  }

  /**
   * The engine reports an undeclared resource at the edge's place, so that is the place of the end
   * that names it.
   */
  private Place placeToReport(PendingEdge edge) {
    if (!declared.contains(edge.from().id())) {
      return edge.from().place();
    }
    return declared.contains(edge.to().id()) ? edge.place() : edge.to().place();
  }

  private boolean isAbsenceExplained(ResourceId id) {
    return !declared.contains(id) && (mayLackResources || leftOut.containsKey(id));
  }

  private Declaration withoutDanglingReferences(Declaration resource) {
    List<Value.Entry> kept = new ArrayList<>();
    for (Value.Entry field : resource.fields().entries()) {
      if (reportDanglingReferences(field.value())) {
        incomplete.add(resource.id());
      } else {
        kept.add(field);
      }
    }
    Value.Mapping fields = new Value.Mapping(kept, resource.fields().place());
    return new Declaration(resource.id(), fields, resource.meta(), resource.place());
  }

  private boolean reportDanglingReferences(Value value) {
    boolean found = false;
    if (value instanceof Value.Reference reference && isAbsenceExplained(reference.resource())) {
      Place condition = leftOut.get(reference.resource());
      if (condition != null) {
        String cause =
            "this !ref needs %s, which the \"when\" at %s leaves out"
                .formatted(reference.resource(), condition);
        problems.add(reference.place(), cause + "; give this resource the same condition");
      }
      found = true;
    } else if (value instanceof Value.Sequence list) {
      for (Value item : list.items()) {
        found |= reportDanglingReferences(item);
      }
    } else if (value instanceof Value.Mapping map) {
      for (Value.Entry entry : map.entries()) {
        found |= reportDanglingReferences(entry.value());
      }
    }
    return found;
  }
}
