package dev.tend.api.graph;

import java.util.List;
import java.util.Optional;

/**
 * Resources and the edges between them. The engine merges repeats, finds cycles and adds
 * auto-edges.
 *
 * @param name what the ledger files this graph's records under
 * @param hostname the identity that the graph gives this host, if it gives one
 */
public record Graph(
    String name,
    Optional<String> hostname,
    List<Declaration> resources,
    List<Edge> edges,
    Sharing sharing) {
  public Graph {
    resources = List.copyOf(resources);
    edges = List.copyOf(edges);
  }

  public Graph(String name, List<Declaration> resources, List<Edge> edges) {
    this(name, Optional.empty(), resources, edges, Sharing.NONE);
  }
}
