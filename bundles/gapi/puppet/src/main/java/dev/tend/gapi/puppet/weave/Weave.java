package dev.tend.gapi.puppet.weave;

import dev.tend.api.graph.Declaration;
import dev.tend.api.graph.Edge;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.ResourceId;
import dev.tend.api.graph.Value;
import dev.tend.gapi.puppet.catalog.Catalog;
import dev.tend.gapi.puppet.catalog.Item;
import dev.tend.gapi.puppet.translate.Handling;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;

/** Makes a graph's resources and edges from a translated catalog. */
public final class Weave {
  /**
   * What holds for the whole catalog.
   *
   * @param handOver declares a resource that Puppet is to handle
   * @param noop whether resources that do not say are only checked
   * @param keepsOrder whether the first pass follows the manifest
   */
  public record Terms(Function<Item, Handling.Part> handOver, boolean noop, boolean keepsOrder) {}

  /**
   * The resources that stand for one vertex.
   *
   * @param working those that do its work, in order
   * @param refreshed those that its refreshes go to
   * @param last the one that others come after
   */
  private record Chain(List<ResourceId> working, List<ResourceId> refreshed, ResourceId last) {}

  private final Terms terms;
  private final List<Declaration> resources = new ArrayList<>();
  private final List<Edge> edges = new ArrayList<>();
  private final Map<Vertex, Chain> chains = new LinkedHashMap<>();

  public Weave(
      Catalog catalog, Map<Item, Handling> handlings, List<Relation> relations, Terms terms)
      throws InvalidGraphException {
    this.terms = terms;
    for (Vertex vertex : Expansion.of(catalog, handlings, relations)) {
      Chain chain = chainOf(vertex);
      chains.put(vertex, chain);
      vertex.before.forEach(
          (earlier, refreshes) -> connect(earlier, chain, refreshes, vertex.item.place()));
    }
    if (terms.keepsOrder()) {
      keepOrder();
    }
  }

  public List<Declaration> resources() {
    return resources;
  }

  public List<Edge> edges() {
    return edges;
  }

  private Chain chainOf(Vertex vertex) {
    if (vertex.handling instanceof Handling.Native own) {
      return nativeChain(vertex, own);
    }
    ResourceId id =
        declare(
            vertex, vertex.isPassive() ? anchor(vertex.name) : terms.handOver().apply(vertex.item));
    return new Chain(List.of(id), List.of(id), id);
  }

  private Chain nativeChain(Vertex vertex, Handling.Native own) {
    Place place = vertex.item.place();
    List<ResourceId> working = new ArrayList<>(List.of(declare(vertex, own.main())));
    if (vertex.isRefreshed() && own.refresher().isPresent()) {
      working.add(declare(vertex, own.refresher().get()));
      edges.add(new Edge(working.getFirst(), working.getLast(), Edge.Type.ORDER, place));
    }
    List<ResourceId> refreshed = new ArrayList<>();
    if (own.refresh() == Handling.Refresh.TAKEN) {
      refreshed.add(working.getLast());
    }
    if (!vertex.isRefreshed() || !vertex.refreshesOthers()) {
      return new Chain(working, refreshed, working.getLast());
    }
    // Puppet passes a refresh on even if a guard, or a service's being stopped, makes it do
    // nothing.
    ResourceId relay = declare(vertex, anchor(vertex.name + " passes on"));
    working.forEach(part -> edges.add(new Edge(part, relay, Edge.Type.NOTIFY, place)));
    refreshed.add(relay);
    return new Chain(working, refreshed, relay);
  }

  private static Handling.Part anchor(String name) {
    return new Handling.Part("anchor", name, Map.of());
  }

  private ResourceId declare(Vertex vertex, Handling.Part part) {
    Map<String, Object> meta = new LinkedHashMap<>(part.meta());
    // Puppet's own automatic relationships are among the edges, and no others may be.
    meta.put("autoedge", false);
    Object noop = vertex.item.parameters().entries().getOrDefault("noop", terms.noop());
    if (!vertex.isPassive() && noop.toString().equals("true")) {
      meta.put("noop", true);
    }
    ResourceId id = new ResourceId(part.kind(), part.name());
    resources.add(
        new Declaration(
            id, Value.Mapping.of(part.fields()), Value.Mapping.of(meta), vertex.item.place()));
    return id;
  }

  private void connect(Vertex earlier, Chain to, boolean refreshes, Place place) {
    ResourceId from = Objects.requireNonNull(chains.get(earlier)).last();
    edges.add(new Edge(from, to.working().getFirst(), Edge.Type.ORDER, place));
    if (refreshes) {
      to.refreshed().forEach(ear -> edges.add(new Edge(from, ear, Edge.Type.NOTIFY, place)));
    }
  }

  /** Each resource follows the one before, but a row of inert ones goes as one. */
  private void keepOrder() {
    List<ResourceId> earlier = List.of();
    List<ResourceId> row = new ArrayList<>();
    boolean rowIsInert = false;
    for (Map.Entry<Vertex, Chain> next : chains.entrySet()) {
      Vertex vertex = next.getKey();
      boolean inert = vertex.handling instanceof Handling.Native own && own.inert();
      for (ResourceId id : vertex.isPassive() ? List.<ResourceId>of() : next.getValue().working()) {
        if (!inert || !rowIsInert) {
          earlier = row;
          row = new ArrayList<>();
        }
        rowIsInert = inert;
        row.add(id);
        earlier.forEach(
            first -> edges.add(new Edge(first, id, Edge.Type.PREFER, vertex.item.place())));
      }
    }
  }
}
