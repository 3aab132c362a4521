package dev.tend.gapi.puppet.graph;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Problem;
import dev.tend.gapi.puppet.translate.CatalogItem;
import dev.tend.gapi.puppet.translate.PuppetCatalog;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Finds all relationships of a catalog, before its containers are expanded. */
public final class RelationshipFinder {

  /** Orders one resource or container before another. */
  public record Relationship(CatalogItem from, CatalogItem to, boolean refreshes) {}

  private record Pair(CatalogItem from, CatalogItem to) {}

  private final Map<Pair, Boolean> refreshes = new LinkedHashMap<>();

  private RelationshipFinder() {}

  /** The references that the catalog does not resolve. A type's own code still may. */
  public static List<String> unresolved(PuppetCatalog catalog) {
    return catalog.items().stream()
        .flatMap(
            item -> CatalogItem.RELATIONSHIPS.stream().flatMap(name -> item.words(name).stream()))
        .filter(reference -> catalog.find(reference).isEmpty())
        .distinct()
        .toList();
  }

  /**
   * The written ones, and the automatic ones that no written one contradicts.
   *
   * @param otherNames what Puppet has made of the unresolved references
   * @param automatic those that Puppet has found for the resources that it handles
   */
  public static List<Relationship> find(
      PuppetCatalog catalog, Map<String, CatalogItem> otherNames, List<Relationship> automatic)
      throws InvalidGraphException {
    RelationshipFinder all = new RelationshipFinder();
    List<Problem> problems = new ArrayList<>();
    for (CatalogItem item : catalog.items()) {
      for (String name : CatalogItem.RELATIONSHIPS) {
        for (String reference : item.words(name)) {
          CatalogItem other = catalog.find(reference).orElse(otherNames.get(reference));
          if (other == null) {
            String message =
                "%s: %s names %s, which is not in the catalog; declare it, or drop that"
                    .formatted(item, name, reference);
            problems.add(new Problem(item.place(), message));
          } else {
            all.addWritten(item, name, other);
          }
        }
      }
    }
    if (!problems.isEmpty()) {
      throw new InvalidGraphException(problems);
    }
    for (CatalogItem item : catalog.items()) {
      Autorequires.of(item, catalog).forEach(needed -> all.addAutomatic(needed, item, false));
    }
    automatic.forEach(edge -> all.addAutomatic(edge.from(), edge.to(), edge.refreshes()));
    return all.refreshes.entrySet().stream()
        .map(edge -> new Relationship(edge.getKey().from, edge.getKey().to, edge.getValue()))
        .toList();
  }

  private void addWritten(CatalogItem item, String name, CatalogItem other) {
    boolean itemIsFirst = name.equals("before") || name.equals("notify");
    Pair pair = itemIsFirst ? new Pair(item, other) : new Pair(other, item);
    refreshes.merge(pair, name.equals("notify") || name.equals("subscribe"), Boolean::logicalOr);
  }

  private void addAutomatic(CatalogItem from, CatalogItem to, boolean refresh) {
    if (!from.equals(to) && !refreshes.containsKey(new Pair(to, from))) {
      refreshes.putIfAbsent(new Pair(from, to), refresh);
    }
  }
}
