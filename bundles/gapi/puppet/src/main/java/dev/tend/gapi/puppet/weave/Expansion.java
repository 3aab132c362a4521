package dev.tend.gapi.puppet.weave;

import static java.util.stream.Collectors.joining;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.gapi.puppet.catalog.Catalog;
import dev.tend.gapi.puppet.catalog.Item;
import dev.tend.gapi.puppet.translate.Handling;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The graph that Puppet would walk, in which each container is a start and an end. */
final class Expansion {
  private Expansion() {}

  /** In the order in which Puppet would walk it, and with no more than Tend needs. */
  static List<Vertex> of(Catalog catalog, Map<Item, Handling> handlings, List<Relation> relations)
      throws InvalidGraphException {
    List<Vertex> order = walk(expand(catalog, handlings, relations));
    muteIdleRefreshes(order);
    return withoutIdleVertices(order);
  }

  private static List<Vertex> expand(
      Catalog catalog, Map<Item, Handling> handlings, List<Relation> relations) {
    List<Vertex> vertices = new ArrayList<>();
    Map<Item, Vertex> starts = new HashMap<>();
    Map<Item, Vertex> ends = new HashMap<>();
    handlings.forEach((item, handling) -> {
      Vertex start =
          new Vertex(item, item.isContainer() ? " starts" : "", handling, vertices.size());
      vertices.add(start);
      if (item.isContainer()) {
        vertices.add(new Vertex(item, " ends", handling, start.position));
        start.precede(vertices.getLast(), false);
      }
      starts.put(item, start);
      ends.put(item, vertices.getLast());
    });
    for (Catalog.Containment inside : catalog.containment()) {
      if (inside.container().isContainer()) {
        join(starts.get(inside.container()), starts.get(inside.content()), true);
        join(ends.get(inside.content()), ends.get(inside.container()), true);
      }
    }
    for (Relation relation : relations) {
      join(ends.get(relation.from()), starts.get(relation.to()), relation.refreshes());
    }
    return vertices;
  }

  private static void join(@Nullable Vertex from, @Nullable Vertex to, boolean refreshes) {
    Objects.requireNonNull(from).precede(Objects.requireNonNull(to), refreshes);
  }

  /** Of all that are ready, Puppet takes the one that stands first in the manifest. */
  private static List<Vertex> walk(List<Vertex> vertices) throws InvalidGraphException {
    Map<Vertex, Integer> waiting = new LinkedHashMap<>();
    Queue<Vertex> ready = new PriorityQueue<>(Comparator.comparingInt(vertex -> vertex.position));
    for (Vertex vertex : vertices) {
      if (vertex.before.isEmpty()) {
        ready.add(vertex);
      } else {
        waiting.put(vertex, vertex.before.size());
      }
    }
    List<Vertex> order = new ArrayList<>();
    for (Vertex vertex = ready.poll(); vertex != null; vertex = ready.poll()) {
      order.add(vertex);
      for (Vertex later : vertex.after.keySet()) {
        if (waiting.computeIfPresent(later, (_, count) -> count == 1 ? null : count - 1) == null) {
          ready.add(later);
        }
      }
    }
    if (!waiting.isEmpty()) {
      throw cycleAmong(waiting.keySet());
    }
    return order;
  }

  /** Each of them waits for another, so going backwards must come round. */
  private static InvalidGraphException cycleAmong(Set<Vertex> stuck) {
    Set<Vertex> trail = new LinkedHashSet<>();
    Vertex at = stuck.iterator().next();
    while (trail.add(at)) {
      at = at.before.keySet().stream().filter(stuck::contains).findFirst().orElseThrow();
    }
    List<Vertex> path = new ArrayList<>(trail);
    List<Vertex> cycle = new ArrayList<>(path.subList(path.indexOf(at), path.size()));
    cycle.add(at);
    Vertex shown = cycle.stream().filter(one -> one.item.place().line() > 0).findFirst().orElse(at);
    return new InvalidGraphException(
        shown.item.place(),
        "these resources wait for each other in a cycle: "
            + cycle.reversed().stream().map(vertex -> vertex.name).collect(joining(" -> "))
            + "; remove one of these relationships");
  }

  /** Every container passes refreshes in and out, but few ever get one that matters. */
  private static void muteIdleRefreshes(List<Vertex> order) {
    for (Vertex vertex : order.reversed()) {
      if (!vertex.usesRefresh()) {
        List.copyOf(vertex.before.keySet()).forEach(earlier -> earlier.muteEdgeTo(vertex));
      }
    }
    for (Vertex vertex : order) {
      if (vertex.isPassive() && !vertex.isRefreshed()) {
        List.copyOf(vertex.after.keySet()).forEach(vertex::muteEdgeTo);
      }
    }
  }

  /** A passive vertex stays only where it saves edges. Each that goes may make others idle. */
  private static List<Vertex> withoutIdleVertices(List<Vertex> order) {
    Set<Vertex> kept = new LinkedHashSet<>(order);
    Deque<Vertex> doubtful = new ArrayDeque<>(order);
    for (Vertex vertex = doubtful.poll(); vertex != null; vertex = doubtful.poll()) {
      long in = vertex.before.size();
      long out = vertex.after.size();
      if (vertex.isPassive() && in * out <= in + out && kept.remove(vertex)) {
        vertex.bypass();
        doubtful.addAll(vertex.before.keySet());
        doubtful.addAll(vertex.after.keySet());
      }
    }
    return List.copyOf(kept);
  }
}
