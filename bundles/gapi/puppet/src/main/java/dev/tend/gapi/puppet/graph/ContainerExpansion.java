package dev.tend.gapi.puppet.graph;

import static java.util.stream.Collectors.joining;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.gapi.puppet.graph.RelationshipFinder.Relationship;
import dev.tend.gapi.puppet.translate.CatalogItem;
import dev.tend.gapi.puppet.translate.ItemHandling;
import dev.tend.gapi.puppet.translate.PuppetCatalog;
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

/** Builds the graph that Puppet would walk, in which each container is a start and an end. */
final class ContainerExpansion {
  private ContainerExpansion() {}

  /** The vertices in the order in which Puppet would apply them, without needless ones. */
  static List<CatalogVertex> of(
      PuppetCatalog catalog, Map<CatalogItem, ItemHandling> handlings, List<Relationship> relations)
      throws InvalidGraphException {

    List<CatalogVertex> vertices = new ArrayList<>();
    Map<CatalogItem, CatalogVertex> starts = new HashMap<>();
    Map<CatalogItem, CatalogVertex> ends = new HashMap<>();
    handlings.forEach((item, handling) -> {
      CatalogVertex start =
          new CatalogVertex(item, item.isContainer() ? " starts" : "", handling, vertices.size());
      vertices.add(start);
      if (item.isContainer()) {
        vertices.add(new CatalogVertex(item, " ends", handling, start.position));
        start.precede(vertices.getLast(), false);
      }
      starts.put(item, start);
      ends.put(item, vertices.getLast());
    });
    for (PuppetCatalog.Containment inside : catalog.containment()) {
      if (inside.container().isContainer()) {
        join(starts.get(inside.container()), starts.get(inside.content()), true);
        join(ends.get(inside.content()), ends.get(inside.container()), true);
      }
    }
    for (Relationship relationship : relations) {
      join(ends.get(relationship.from()), starts.get(relationship.to()), relationship.refreshes());
    }
    List<CatalogVertex> order = sortLikePuppet(vertices);
    dropUnusedRefreshes(order);
    return withoutIdleVertices(order);
  }

  private static void join(
      @Nullable CatalogVertex from, @Nullable CatalogVertex to, boolean refreshes) {
    Objects.requireNonNull(from).precede(Objects.requireNonNull(to), refreshes);
  }

  /** Of all that are ready, Puppet takes the one that stands first in the manifest. */
  private static List<CatalogVertex> sortLikePuppet(List<CatalogVertex> vertices)
      throws InvalidGraphException {
    Map<CatalogVertex, Integer> waiting = new LinkedHashMap<>();
    Queue<CatalogVertex> ready =
        new PriorityQueue<>(Comparator.comparingInt(vertex -> vertex.position));
    for (CatalogVertex vertex : vertices) {
      if (vertex.before.isEmpty()) {
        ready.add(vertex);
      } else {
        waiting.put(vertex, vertex.before.size());
      }
    }
    List<CatalogVertex> order = new ArrayList<>();
    for (CatalogVertex vertex = ready.poll(); vertex != null; vertex = ready.poll()) {
      order.add(vertex);
      for (CatalogVertex later : vertex.after.keySet()) {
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

  /** Each stuck vertex has a stuck predecessor, so following those must end in a cycle. */
  private static InvalidGraphException cycleAmong(Set<CatalogVertex> stuck) {
    Set<CatalogVertex> visited = new LinkedHashSet<>();
    CatalogVertex at = stuck.iterator().next();
    while (visited.add(at)) {
      at = at.before.keySet().stream().filter(stuck::contains).findFirst().orElseThrow();
    }
    List<CatalogVertex> path = new ArrayList<>(visited);
    List<CatalogVertex> cycle = new ArrayList<>(path.subList(path.indexOf(at), path.size()));
    cycle.add(at);
    CatalogVertex shown =
        cycle.stream().filter(one -> one.item.place().line() > 0).findFirst().orElse(at);
    return new InvalidGraphException(
        shown.item.place(),
        "these resources wait for each other in a cycle: "
            + cycle.reversed().stream().map(vertex -> vertex.name).collect(joining(" -> "))
            + "; remove one of these relationships");
  }

  /** Every container relays refreshes, but most never get one, or contain nothing that uses it. */
  private static void dropUnusedRefreshes(List<CatalogVertex> order) {
    for (CatalogVertex vertex : order.reversed()) {
      if (!vertex.usesRefresh()) {
        List.copyOf(vertex.before.keySet()).forEach(earlier -> earlier.stopRefreshing(vertex));
      }
    }
    for (CatalogVertex vertex : order) {
      if (vertex.isPassive() && !vertex.isRefreshed()) {
        List.copyOf(vertex.after.keySet()).forEach(vertex::stopRefreshing);
      }
    }
  }

  /** A passive vertex stays only where it saves edges. Removing one may free its neighbours too. */
  private static List<CatalogVertex> withoutIdleVertices(List<CatalogVertex> order) {
    Set<CatalogVertex> kept = new LinkedHashSet<>(order);
    Deque<CatalogVertex> candidates = new ArrayDeque<>(order);
    for (CatalogVertex vertex = candidates.poll(); vertex != null; vertex = candidates.poll()) {
      long in = vertex.before.size();
      long out = vertex.after.size();
      if (vertex.isPassive() && in * out <= in + out && kept.remove(vertex)) {
        vertex.bypass();
        candidates.addAll(vertex.before.keySet());
        candidates.addAll(vertex.after.keySet());
      }
    }
    return List.copyOf(kept);
  }
}
