package dev.tend.gapi.yaml;

import dev.tend.api.graph.Barriers;
import dev.tend.api.graph.Collect;
import dev.tend.api.graph.Edge;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Problem;
import dev.tend.api.graph.ResourceId;
import dev.tend.api.graph.RoleUse;
import dev.tend.api.graph.Spelling;
import dev.tend.gapi.yaml.syntax.ProblemCollector;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps the edges as they are written, and works out their ends once all resources are known. */
final class EdgeResolver {
  /**
   * An edge as it is written.
   *
   * @param writtenIn null if the graph uses no role
   */
  record PendingEdge(
      EdgeEnd from, EdgeEnd to, Edge.Type type, Place place, @Nullable RoleInstance writtenIn) {}

  private final ResourceIndex index;
  private final List<Collect> collects;
  private final ProblemCollector problems;
  private final List<PendingEdge> listedEdges = new ArrayList<>();
  private final List<PendingEdge> shorthands = new ArrayList<>();

  /** Null until an edge names a role. */
  private @Nullable RoleEdges roleEdges;

  /** The collects are the graph's own list, in which {@link #resolveAll} ties them to barriers. */
  EdgeResolver(ResourceIndex index, List<Collect> collects, ProblemCollector problems) {
    this.index = index;
    this.collects = collects;
    this.problems = problems;
  }

  static Optional<RoleUse> useOf(@Nullable RoleInstance instance) {
    return instance == null ? Optional.empty() : instance.use();
  }

  void addListed(PendingEdge edge) {
    listedEdges.add(edge);
  }

  void addShorthand(PendingEdge edge) {
    shorthands.add(edge);
  }

  boolean hasUnknownEnd() {
    return Stream.concat(listedEdges.stream(), shorthands.stream())
        .anyMatch(it -> isUnknown(it.from(), it.writtenIn()) || isUnknown(it.to(), it.writtenIn()));
  }

  boolean isUnknown(EdgeEnd end, @Nullable RoleInstance writtenIn) {
    return !index.declares(end.id())
        && index.conditionThatLeavesOut(end.id()) == null
        && usesAt(end, writtenIn).isEmpty();
  }

  /** The uses that an end names. A resource of a plugin's kind {@code role} goes first. */
  private List<RoleInstance> usesAt(EdgeEnd end, @Nullable RoleInstance writtenIn) {
    ResourceId id = end.id();
    if (end.use() != null) {
      return List.of(end.use());
    }
    return writtenIn == null || !id.kind().equals(RoleInstance.KIND) || index.declares(id)
        ? List.of()
        : writtenIn.find(id.name());
  }

  /**
   * Gives the graph's edges. Call it after the collects' ties have been resolved.
   *
   * @param graph the outermost instance, or null if the graph uses no role
   */
  List<Edge> resolveAll(@Nullable RoleInstance graph) {
    Map<List<ResourceId>, Edge> byPair = new LinkedHashMap<>();
    for (PendingEdge edge : listedEdges) {
      add(edge, true, byPair);
    }
    for (PendingEdge edge : shorthands) {
      add(edge, edge.type() == Edge.Type.NOTIFY, byPair);
    }
    List<Edge> edges = new ArrayList<>(byPair.values());
    return roleEdges == null || graph == null ? edges : roleEdges.connect(edges, collects, graph);
  }

  private void add(PendingEdge edge, boolean replaces, Map<List<ResourceId>, Edge> byPair) {
    ResourceId from = resolve(edge.from(), true, edge.writtenIn());
    ResourceId to = resolve(edge.to(), false, edge.writtenIn());
    if (from != null && to != null && (replaces || !byPair.containsKey(List.of(from, to)))) {
      // A timer notifies along a plain edge, but a whole role only if the edge says so.
      boolean orders = edge.type() == Edge.Type.PLAIN && Barriers.isBarrier(to);
      Edge.Type type = orders ? Edge.Type.ORDER : edge.type();
      Place place = placeToReport(edge, from, to);
      byPair.put(
          List.of(from, to), new Edge(from, to, type, place, useOf(edge.writtenIn()), false));
    }
  }

  /** The resource or barrier at an end of an edge, or null if the edge is to be dropped. */
  @Nullable ResourceId resolve(EdgeEnd end, boolean first, @Nullable RoleInstance writtenIn) {
    ResourceId id = end.id();
    if (writtenIn != null) {
      List<RoleInstance> uses = usesAt(end, writtenIn);
      if (!uses.isEmpty()) {
        roleEdges = roleEdges == null ? new RoleEdges() : roleEdges;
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
    return index.isAbsenceExplained(id) ? null : id;
  }

  /** Whether an id can only mean a use, and that use cannot be among what is yet to be read. */
  private boolean isMistakenRole(ResourceId id) {
    return id.kind().equals(RoleInstance.KIND)
        && !index.declares(id)
        && !index.isAbsenceExplained(id)
        && problems.unreached().isEmpty()
        && collects.stream().noneMatch(it -> it.kind().equals(RoleInstance.KIND));
  }

  /**
   * The engine reports an undeclared resource at the edge's place, so that is the place of the end
   * that names it.
   */
  private Place placeToReport(PendingEdge edge, ResourceId from, ResourceId to) {
    if (!index.declares(from) && !Barriers.isBarrier(from)) {
      return edge.from().place();
    }
    return index.declares(to) ? edge.place() : edge.to().place();
  }
}
