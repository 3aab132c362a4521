package dev.tend.gapi.yaml;

import dev.tend.api.graph.Barriers;
import dev.tend.api.graph.Collect;
import dev.tend.api.graph.Edge;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.ResourceId;
import dev.tend.api.graph.RoleUse;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Turns each {@code role[NAME]} at the end of an edge into a barrier, and joins those barriers to
 * the resources of their uses. No barrier is made for a use that no edge names.
 */
final class RoleEdges {
  /** The uses that one name stands for, and the edges that have named them. */
  private static final class Group {
    final String label;
    final List<RoleInstance> uses;
    final Place place;
    final Optional<RoleUse> namedIn;
    boolean hasStart;
    boolean hasEnd;
    boolean isNotified;
    boolean notifies;

    /** The other ends of the edges that name it. */
    final Set<ResourceId> before = new HashSet<>();

    final Set<ResourceId> after = new HashSet<>();

    Group(String label, List<RoleInstance> uses, Place place, Optional<RoleUse> namedIn) {
      this.label = label;
      this.uses = uses;
      this.place = place;
      this.namedIn = namedIn;
    }
  }

  /** A single use is its own key. Several are known by their list in the index of names. */
  private final IdentityHashMap<Object, Group> groups = new IdentityHashMap<>();

  private final Map<ResourceId, Group> byBarrier = new HashMap<>();
  private final List<Group> inOrder = new ArrayList<>();
  private final Map<String, Integer> labelCounts = new HashMap<>();

  /**
   * The barrier that stands for some uses at one end of an edge, or null if all are left out.
   *
   * @param first whether the edge runs from them
   */
  @Nullable ResourceId barrierOf(
      List<RoleInstance> uses, String name, boolean first, Place place, Optional<RoleUse> namedIn) {
    Object key = uses.size() == 1 ? uses.getFirst() : uses;
    Group group = groups.get(key);
    if (group == null) {
      String label = uses.size() == 1 ? uses.getFirst().id().name() : name;
      int count = labelCounts.merge(label, 1, Integer::sum);
      List<RoleInstance> present = uses.stream().filter(use -> !use.isLeftOut()).toList();
      group = new Group(count == 1 ? label : label + " #" + count, present, place, namedIn);
      groups.put(key, group);
      inOrder.add(group);
    }
    ResourceId barrier = first ? Barriers.endOf(group.label) : Barriers.startOf(group.label);
    byBarrier.put(barrier, group);
    return group.uses.isEmpty() ? null : barrier;
  }

  /** Returns the graph's edges with those of the barriers, and ties the uses' collects to these. */
  List<Edge> connect(List<Edge> written, List<Collect> collects, RoleInstance graph) {
    Set<ResourceId> notified = new HashSet<>();
    for (Edge edge : written) {
      note(edge.from(), edge.to(), edge.type(), notified);
    }
    for (Collect collect : collects) {
      ResourceId any = new ResourceId(collect.kind(), "");
      for (Collect.Tie tie : collect.ties()) {
        boolean in = tie.otherIsFirst();
        note(in ? tie.other() : any, in ? any : tie.other(), tie.type(), notified);
      }
    }
    Map<ResourceId, Integer> declarations = new HashMap<>();
    for (RoleInstance use : withNested(List.of(graph))) {
      use.members().forEach(id -> declarations.merge(id, 1, Integer::sum));
    }
    List<Edge> edges = new ArrayList<>(written);
    for (Group group : inOrder) {
      if (group.hasStart || group.hasEnd) {
        Set<RoleInstance> uses = withNested(group.uses);
        join(group, membersOf(uses), declarations, notified, edges);
        uses.forEach(
            use -> use.collects().forEach(i -> collects.set(i, tie(collects.get(i), group))));
      }
    }
    return edges;
  }

  private void note(ResourceId from, ResourceId to, Edge.Type type, Set<ResourceId> notified) {
    boolean notifies = type == Edge.Type.NOTIFY;
    Group earlier = byBarrier.get(from);
    Group later = byBarrier.get(to);
    if (earlier != null) {
      earlier.hasEnd = true;
      earlier.notifies |= notifies;
      earlier.after.add(to);
    }
    if (later != null) {
      later.hasStart = true;
      later.isNotified |= notifies;
      later.before.add(from);
    } else if (notifies) {
      notified.add(to);
    }
  }

  private static Set<RoleInstance> withNested(List<RoleInstance> uses) {
    Set<RoleInstance> all = new LinkedHashSet<>();
    Deque<RoleInstance> open = new ArrayDeque<>(uses);
    for (RoleInstance use = open.poll(); use != null; use = open.poll()) {
      if (!use.isLeftOut() && all.add(use)) {
        open.addAll(use.children());
      }
    }
    return all;
  }

  /** The resources, each with the number of times that these uses declare it. */
  private static Map<ResourceId, Integer> membersOf(Set<RoleInstance> uses) {
    Map<ResourceId, Integer> members = new LinkedHashMap<>();
    for (RoleInstance use : uses) {
      use.members().forEach(id -> members.merge(id, 1, Integer::sum));
      if (use.members().isEmpty() && use.children().stream().allMatch(RoleInstance::isLeftOut)) {
        // This keeps the order through a use with no resources, by whichever names edges call it.
        members.put(Barriers.startOf(use.id().name() + " (empty)"), 0);
      }
    }
    return members;
  }

  /**
   * Puts the members between the group's barriers. The edge of a member yields if others have a
   * claim on its position too: it is declared outside the group as well, it names its own group, or
   * it is notified, like a service that the files of a later role restart.
   */
  private static void join(
      Group group,
      Map<ResourceId, Integer> members,
      Map<ResourceId, Integer> declarations,
      Set<ResourceId> notified,
      List<Edge> edges) {
    ResourceId start = Barriers.startOf(group.label);
    ResourceId end = Barriers.endOf(group.label);
    boolean connected = false;
    for (Map.Entry<ResourceId, Integer> member : members.entrySet()) {
      ResourceId id = member.getKey();
      boolean real = !Barriers.isBarrier(id);
      boolean shared = !member.getValue().equals(declarations.get(id));
      boolean entryYields = shared || group.before.contains(id);
      boolean exitYields = shared || group.after.contains(id) || notified.contains(id);
      if (group.hasStart) {
        edges.add(edge(start, id, real && group.isNotified, entryYields, group));
      }
      if (group.hasEnd) {
        edges.add(edge(id, end, real && group.notifies, real && exitYields, group));
      }
      connected |= !entryYields && !exitYields;
    }
    if (group.hasStart && group.hasEnd && !connected) {
      edges.add(edge(start, end, false, false, group));
    }
  }

  private static Edge edge(
      ResourceId from, ResourceId to, boolean notifies, boolean yields, Group group) {
    return new Edge(from, to, typeOf(notifies), group.place, group.namedIn, yields);
  }

  private static Edge.Type typeOf(boolean notifies) {
    return notifies ? Edge.Type.NOTIFY : Edge.Type.ORDER;
  }

  private static Collect tie(Collect collect, Group group) {
    List<Collect.Tie> ties = new ArrayList<>(collect.ties());
    if (group.hasStart) {
      ties.add(
          new Collect.Tie(
              Barriers.startOf(group.label), true, typeOf(group.isNotified), group.place));
    }
    if (group.hasEnd) {
      ties.add(
          new Collect.Tie(Barriers.endOf(group.label), false, typeOf(group.notifies), group.place));
    }
    return GraphBuilder.copyOf(collect, collect.meta(), ties, collect.use());
  }
}
