package dev.tend.gapi.yaml;

import dev.tend.api.graph.Barriers;
import dev.tend.api.graph.Collect;
import dev.tend.api.graph.Declaration;
import dev.tend.api.graph.Edge;
import dev.tend.api.graph.Graph;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Problem;
import dev.tend.api.graph.ResourceId;
import dev.tend.api.graph.RoleUse;
import dev.tend.api.graph.Sharing;
import dev.tend.api.graph.Spelling;
import dev.tend.api.graph.Value;
import dev.tend.gapi.yaml.syntax.ProblemCollector;
import dev.tend.gapi.yaml.syntax.WorldProblems;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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

  /**
   * One end of an edge, and where it is named.
   *
   * @param use the use of a role that has the edge as a shorthand, if this end is that use
   */
  record EdgeEnd(ResourceId id, Place place, @Nullable RoleInstance use) {}

  /** An edge as written, in a use of a role or in a graph that has one; or else with null. */
  private record PendingEdge(
      EdgeEnd from, EdgeEnd to, Edge.Type type, Place place, @Nullable RoleInstance writtenIn) {}

  private final ProblemCollector problems;
  private final List<Declaration> resources = new ArrayList<>();
  private final Set<ResourceId> declared = new HashSet<>();
  private final Set<ResourceId> incomplete = new HashSet<>();
  private final Map<ResourceId, Place> leftOut = new HashMap<>();
  private final List<PendingEdge> listedEdges = new ArrayList<>();
  private final List<PendingEdge> shorthands = new ArrayList<>();
  private final List<Declaration> exports = new ArrayList<>();
  private final List<Collect> collects = new ArrayList<>();
  private final List<@Nullable RoleInstance> collectsWrittenIn = new ArrayList<>();
  private final List<Sharing.Gap> gaps = new ArrayList<>();
  private Optional<Value.Mapping> facts = Optional.empty();
  private @Nullable OnRemoveSetting onRemove;
  private boolean mayLackResources;

  // These three are null unless the graph uses roles.
  private @Nullable RoleInstance outermost;
  private @Nullable RoleInstance current;
  private @Nullable RoleEdges roleEdges;

  GraphBuilder(ProblemCollector problems) {
    this.problems = problems;
  }

  ProblemCollector problems() {
    return problems;
  }

  static boolean isExport(ResourceId id) {
    return id.name().startsWith(EXPORT_PREFIX);
  }

  /** Says in which use of a role the later finds are written. The first is the graph itself. */
  void enter(RoleInstance use) {
    if (outermost == null) {
      outermost = use;
      roleEdges = new RoleEdges();
    }
    current = use;
    problems.attributeTo(use.use());
  }

  RoleInstance current() {
    return Objects.requireNonNull(current);
  }

  private static Optional<RoleUse> useOf(@Nullable RoleInstance instance) {
    return instance == null ? Optional.empty() : instance.use();
  }

  /** Sets the {@code on_remove} of resources that have none. It does not apply to exports. */
  void setDefaultOnRemove(@Nullable OnRemoveSetting setting) {
    onRemove = setting;
  }

  private Declaration inCurrentUse(Declaration it) {
    if (current == null || isExport(it.id())) {
      return it;
    }
    current.members().add(it.id());
    Value.Mapping meta = current.withDefaults(it.meta());
    return new Declaration(it.id(), it.fields(), meta, it.place(), current.use());
  }

  void declare(Declaration resource, boolean complete) {
    ResourceId id = resource.id();
    if (isExport(id)) {
      id = new ResourceId(id.kind(), id.name().substring(EXPORT_PREFIX.length()));
      exports.add(
          new Declaration(
              id, resource.fields(), resource.meta(), resource.place(), useOf(current)));
    } else {
      resources.add(inCurrentUse(resource));
      declared.add(id);
    }
    if (!complete) {
      incomplete.add(id);
    }
  }

  /** Adds a resource that waits for something in the World. An export keeps the @@ in its name. */
  void declareWaiting(Declaration resource, Problem missing) {
    gaps.add(new Sharing.Gap(Optional.of(inCurrentUse(resource)), missing));
    declared.add(resource.id());
  }

  void collect(Collect collect) {
    if (current != null) {
      current.collects().add(collects.size());
    }
    collects.add(collect);
    collectsWrittenIn.add(current);
  }

  void setPublishedFacts(Value.@Nullable Mapping published) {
    facts = Optional.ofNullable(published);
  }

  /** Notes a resource that the condition at that place keeps out of the graph. */
  void leaveOut(ResourceId id, Place condition) {
    leftOut.put(id, condition);
  }

  void leaveOutAllOf(GraphBuilder other) {
    leftOut.putAll(other.leftOut);
  }

  /**
   * Reports a problem that may have kept resources from being read. Edges to undeclared resources
   * are then dropped, because an error for each would only mislead.
   */
  void reportUnread(InvalidGraphException cause) {
    problems.add(cause);
    mayLackResources |= !WorldProblems.accountFor(cause) || !problems.isEmpty();
    if (useOf(current).isPresent() && !mayLackResources) {
      // No resource has this id, so the engine awaits it, and holds up what comes after the use.
      current().members().add(current().id());
    }
  }

  /** Adds an entry of {@code edges}, in place of an earlier one for the same pair. */
  void addEdge(EdgeEnd from, EdgeEnd to, Edge.Type type, Place place) {
    listedEdges.add(new PendingEdge(from, to, type, place, current));
  }

  void addShorthand(EdgeEnd from, EdgeEnd to, Edge.Type type, Place place) {
    shorthands.add(new PendingEdge(from, to, type, place, current));
  }

  /** Whether an edge names something that is neither declared, nor left out, nor a use. */
  boolean namesUnknownEnd() {
    for (List<PendingEdge> edges : List.of(listedEdges, shorthands)) {
      for (PendingEdge it : edges) {
        if (isUnknown(it.from(), it.writtenIn()) || isUnknown(it.to(), it.writtenIn())) {
          return true;
        }
      }
    }
    for (int i = 0; i < collects.size(); i++) {
      for (Collect.Tie tie : collects.get(i).ties()) {
        if (isUnknown(new EdgeEnd(tie.other(), tie.place(), null), collectsWrittenIn.get(i))) {
          return true;
        }
      }
    }
    return false;
  }

  private boolean isUnknown(EdgeEnd end, @Nullable RoleInstance writtenIn) {
    return !declared.contains(end.id())
        && !leftOut.containsKey(end.id())
        && usesAt(end, writtenIn).isEmpty();
  }

  /** The uses that an end names. A resource of a plugin's kind {@code role} goes first. */
  private List<RoleInstance> usesAt(EdgeEnd end, @Nullable RoleInstance writtenIn) {
    ResourceId id = end.id();
    if (end.use() != null) {
      return List.of(end.use());
    }
    return writtenIn == null || !id.kind().equals(RoleInstance.KIND) || declared.contains(id)
        ? List.of()
        : writtenIn.find(id.name());
  }

  Graph build(String name, Optional<String> hostname) throws InvalidGraphException {
    if (!leftOut.isEmpty() || mayLackResources) {
      resources.replaceAll(this::withoutDanglingReferences);
    }
    addDefaultOnRemove();
    for (Problem missing : problems.unreached()) {
      gaps.add(new Sharing.Gap(Optional.empty(), missing));
    }
    for (int i = 0; i < collects.size(); i++) {
      collects.set(i, completed(collects.get(i), collectsWrittenIn.get(i)));
    }
    List<Edge> edges = edges();
    if (roleEdges != null && outermost != null) {
      edges = roleEdges.connect(edges, collects, outermost);
    }
    Graph graph =
        new Graph(name, hostname, resources, edges, new Sharing(exports, collects, facts, gaps));
    if (!problems.isEmpty()) {
      throw new InvalidGraphException(problems.toList(), graph, incomplete);
    }
    return graph;
  }

  private void addDefaultOnRemove() {
    Map<ResourceId, Optional<OnRemoveSetting>> inherited = new HashMap<>();
    if (outermost != null) {
      outermost.gatherOnRemove(onRemove, inherited);
    }
    for (int i = 0; i < resources.size(); i++) {
      resources.set(i, withOnRemove(resources.get(i), inherited));
    }
    for (int i = 0; i < gaps.size(); i++) {
      Declaration waiting = withOnRemove(gaps.get(i).resource().orElseThrow(), inherited);
      gaps.set(i, new Sharing.Gap(Optional.of(waiting), gaps.get(i).lack()));
    }
  }

  private Declaration withOnRemove(
      Declaration it, Map<ResourceId, Optional<OnRemoveSetting>> inherited) {
    OnRemoveSetting setting =
        inherited.getOrDefault(it.id(), Optional.ofNullable(onRemove)).orElse(null);
    return setting == null || isExport(it.id())
        ? it
        : new Declaration(
            it.id(), it.fields(), setting.addAsDefaultTo(it.meta()), it.place(), it.use());
  }

  private Collect completed(Collect it, @Nullable RoleInstance writtenIn) {
    List<Collect.Tie> ties = new ArrayList<>();
    for (Collect.Tie tie : it.ties()) {
      ResourceId other =
          resolve(new EdgeEnd(tie.other(), tie.place(), null), tie.otherIsFirst(), writtenIn);
      if (other != null) {
        ties.add(new Collect.Tie(other, tie.otherIsFirst(), tie.type(), tie.place()));
      }
    }
    Value.Mapping meta = writtenIn == null ? it.meta() : writtenIn.withDefaults(it.meta());
    OnRemoveSetting setting =
        writtenIn == null || writtenIn.onRemove() == null ? onRemove : writtenIn.onRemove();
    return copyOf(
        it, setting == null ? meta : setting.addAsDefaultTo(meta), ties, useOf(writtenIn));
  }

  static Collect copyOf(
      Collect it, Value.Mapping meta, List<Collect.Tie> ties, Optional<RoleUse> use) {
    return new Collect(
        it.kind(),
        it.host(),
        it.name(),
        it.fields(),
        meta,
        it.folder(),
        it.allowed(),
        ties,
        it.place(),
        use);
  }

  private List<Edge> edges() {
    Map<List<ResourceId>, Edge> byPair = new LinkedHashMap<>();
    for (PendingEdge edge : listedEdges) {
      add(edge, true, byPair);
    }
    for (PendingEdge edge : shorthands) {
      add(edge, edge.type() == Edge.Type.NOTIFY, byPair);
    }
    return new ArrayList<>(byPair.values());
  }

  private void add(PendingEdge edge, boolean replaces, Map<List<ResourceId>, Edge> byPair) {
    ResourceId from = resolve(edge.from(), true, edge.writtenIn());
    ResourceId to = resolve(edge.to(), false, edge.writtenIn());
    if (from != null && to != null && (replaces || !byPair.containsKey(List.of(from, to)))) {
      // A timer notifies along a plain edge, but a whole role is refreshed only if that is asked
      // for.
      boolean orders = edge.type() == Edge.Type.PLAIN && Barriers.isBarrier(to);
      Edge.Type type = orders ? Edge.Type.ORDER : edge.type();
      Place place = placeToReport(edge, from, to);
      byPair.put(
          List.of(from, to), new Edge(from, to, type, place, useOf(edge.writtenIn()), false));
    }
  }

  /** The resource or barrier at an end of an edge, or null if the edge is to be dropped. */
  private @Nullable ResourceId resolve(
      EdgeEnd end, boolean first, @Nullable RoleInstance writtenIn) {
    ResourceId id = end.id();
    if (roleEdges != null && writtenIn != null) {
      List<RoleInstance> uses = usesAt(end, writtenIn);
      if (!uses.isEmpty()) {
        return roleEdges.barrierOf(uses, id.name(), first, end.place(), writtenIn.use());
      } else if (isMistakenRole(id)) {
        String hint = Spelling.hint(id.name(), writtenIn.knownNames());
        String message = id + " is not in the graph: no use and no role that is used has that name";
        problems.add(
            new InvalidGraphException(
                List.of(new Problem(end.place(), message + hint, writtenIn.use()))));
        return null;
      }
    }
    return isAbsenceExplained(id) ? null : id;
  }

  /** Whether an id can only mean a use, and that use cannot be among what is yet to be read. */
  private boolean isMistakenRole(ResourceId id) {
    return id.kind().equals(RoleInstance.KIND)
        && !declared.contains(id)
        && !isAbsenceExplained(id)
        && problems.unreached().isEmpty()
        && collects.stream().noneMatch(it -> it.kind().equals(RoleInstance.KIND));
  }

  /**
   * The engine reports an undeclared resource at the edge's place, so that is the place of the end
   * that names it.
   */
  private Place placeToReport(PendingEdge edge, ResourceId from, ResourceId to) {
    if (!declared.contains(from) && !Barriers.isBarrier(from)) {
      return edge.from().place();
    }
    return declared.contains(to) ? edge.place() : edge.to().place();
  }

  private boolean isAbsenceExplained(ResourceId id) {
    return !declared.contains(id) && (mayLackResources || leftOut.containsKey(id));
  }

  private Declaration withoutDanglingReferences(Declaration resource) {
    problems.attributeTo(resource.use());
    List<Value.Entry> kept = new ArrayList<>();
    for (Value.Entry field : resource.fields().entries()) {
      if (reportDanglingReferences(field.value())) {
        incomplete.add(resource.id());
      } else {
        kept.add(field);
      }
    }
    Value.Mapping fields = new Value.Mapping(kept, resource.fields().place());
    problems.attributeTo(Optional.empty());
    return new Declaration(
        resource.id(), fields, resource.meta(), resource.place(), resource.use());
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
