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
import dev.tend.gapi.yaml.syntax.Awaited;
import dev.tend.gapi.yaml.syntax.Problems;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The graph as it is being read. What depends on the whole of it is settled at the end. */
final class Draft {
  /** What the name of an export starts with. */
  static final String EXPORT = "@@";

  /** One end of an edge, and where it is named. */
  record End(ResourceId id, Place place) {}

  private record Link(End from, End to, Edge.Type type, Place place) {
    List<ResourceId> pair() {
      return List.of(from.id(), to.id());
    }
  }

  private final Problems problems;
  private final List<Declaration> resources = new ArrayList<>();
  private final Set<ResourceId> declared = new HashSet<>();
  private final Set<ResourceId> incomplete = new HashSet<>();
  private final Map<ResourceId, Place> leftOut = new HashMap<>();
  private final Map<List<ResourceId>, Link> links = new LinkedHashMap<>();
  private final List<Link> shorthands = new ArrayList<>();
  private final List<Declaration> exports = new ArrayList<>();
  private final List<Collect> collects = new ArrayList<>();
  private final List<Sharing.Gap> gaps = new ArrayList<>();
  private Optional<Value.Mapping> facts = Optional.empty();
  private @Nullable OnRemove onRemove;
  private boolean lostResources;

  Draft(Problems problems) {
    this.problems = problems;
  }

  static boolean isExport(ResourceId id) {
    return id.name().startsWith(EXPORT);
  }

  /** Sets what holds for each later resource, but no export, that does not say otherwise. */
  void byDefault(@Nullable OnRemove setting) {
    onRemove = setting;
  }

  private Value.Mapping withDefaults(Value.Mapping meta) {
    return onRemove == null ? meta : onRemove.defaultFor(meta);
  }

  private Declaration withDefaults(Declaration it) {
    return onRemove == null || isExport(it.id())
        ? it
        : new Declaration(it.id(), it.fields(), withDefaults(it.meta()), it.place());
  }

  void declare(Declaration resource, boolean complete) {
    ResourceId id = resource.id();
    if (isExport(id)) {
      id = new ResourceId(id.kind(), id.name().substring(EXPORT.length()));
      exports.add(new Declaration(id, resource.fields(), resource.meta(), resource.place()));
    } else {
      resources.add(withDefaults(resource));
      declared.add(id);
    }
    if (!complete) {
      incomplete.add(id);
    }
  }

  /** Adds a resource that lacks something of the World's. An export keeps its mark. */
  void await(Declaration resource, Problem lack) {
    gaps.add(new Sharing.Gap(Optional.of(withDefaults(resource)), lack));
    declared.add(resource.id());
  }

  void collect(Collect collect) {
    collects.add(collect);
  }

  void publish(Value.@Nullable Mapping published) {
    facts = Optional.ofNullable(published);
  }

  /** Notes a resource that the condition at that place keeps out of the graph. */
  void leaveOut(ResourceId id, Place condition) {
    leftOut.put(id, condition);
  }

  /** Reports a problem that may have hidden resources, so that edges to them raise no more. */
  void lose(InvalidGraphException cause) {
    problems.add(cause);
    lostResources |= !Awaited.explains(cause) || !problems.isEmpty();
  }

  /** Adds an entry of {@code edges}, in place of an earlier one for the same pair. */
  void addEdge(End from, End to, Edge.Type type, Place place) {
    Link link = new Link(from, to, type, place);
    links.put(link.pair(), link);
  }

  void addShorthand(End from, End to, Edge.Type type, Place place) {
    shorthands.add(new Link(from, to, type, place));
  }

  Graph finish(String name, Optional<String> hostname) throws InvalidGraphException {
    if (!leftOut.isEmpty() || lostResources) {
      for (int i = 0; i < resources.size(); i++) {
        resources.set(i, withoutDeadReferences(resources.get(i)));
      }
    }
    for (Problem lack : problems.unreached()) {
      gaps.add(new Sharing.Gap(Optional.empty(), lack));
    }
    for (int i = 0; i < collects.size(); i++) {
      collects.set(i, settled(collects.get(i)));
    }
    Graph graph =
        new Graph(name, hostname, resources, edges(), new Sharing(exports, collects, facts, gaps));
    if (!problems.isEmpty()) {
      throw new InvalidGraphException(problems.toList(), graph, incomplete);
    }
    return graph;
  }

  private Collect settled(Collect it) {
    List<Collect.Tie> ties = it.ties().stream().filter(tie -> !isExcused(tie.other())).toList();
    return new Collect(
        it.kind(),
        it.host(),
        it.name(),
        it.fields(),
        withDefaults(it.meta()),
        it.folder(),
        it.allowed(),
        ties,
        it.place());
  }

  private List<Edge> edges() {
    for (Link link : shorthands) {
      if (link.type() == Edge.Type.NOTIFY) {
        links.put(link.pair(), link);
      } else {
        links.putIfAbsent(link.pair(), link);
      }
    }
    List<Edge> edges = new ArrayList<>(links.size());
    for (Link link : links.values()) {
      ResourceId from = link.from().id();
      ResourceId to = link.to().id();
      if (!isExcused(from) && !isExcused(to)) {
        edges.add(new Edge(from, to, link.type(), placeToReport(link)));
      }
    }
    return edges;
  }

  /**
   * The engine reports a missing end at the edge's place, so that points at the end in question.
   */
  private Place placeToReport(Link link) {
    if (!declared.contains(link.from().id())) {
      return link.from().place();
    }
    return declared.contains(link.to().id()) ? link.place() : link.to().place();
  }

  private boolean isExcused(ResourceId id) {
    return !declared.contains(id) && (lostResources || leftOut.containsKey(id));
  }

  private Declaration withoutDeadReferences(Declaration resource) {
    List<Value.Entry> kept = new ArrayList<>();
    for (Value.Entry field : resource.fields().entries()) {
      if (reportDeadReferences(field.value())) {
        incomplete.add(resource.id());
      } else {
        kept.add(field);
      }
    }
    return new Declaration(
        resource.id(),
        new Value.Mapping(kept, resource.fields().place()),
        resource.meta(),
        resource.place());
  }

  private boolean reportDeadReferences(Value value) {
    boolean found = false;
    if (value instanceof Value.Reference reference && isExcused(reference.resource())) {
      Place condition = leftOut.get(reference.resource());
      if (condition != null) {
        problems.add(
            reference.place(),
            "this !ref needs "
                + reference.resource()
                + ", which the \"when\" at "
                + condition
                + " leaves out; give this resource the same condition");
      }
      found = true;
    } else if (value instanceof Value.Sequence list) {
      for (Value item : list.items()) {
        found |= reportDeadReferences(item);
      }
    } else if (value instanceof Value.Mapping map) {
      for (Value.Entry entry : map.entries()) {
        found |= reportDeadReferences(entry.value());
      }
    }
    return found;
  }
}
