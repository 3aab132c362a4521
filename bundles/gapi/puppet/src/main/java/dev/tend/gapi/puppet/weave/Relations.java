package dev.tend.gapi.puppet.weave;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Problem;
import dev.tend.gapi.puppet.catalog.Catalog;
import dev.tend.gapi.puppet.catalog.Item;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Finds all relationships of a catalog, before containers are opened up. */
public final class Relations {
  private record Pair(Item from, Item to) {}

  private final Map<Pair, Boolean> refreshes = new LinkedHashMap<>();

  private Relations() {}

  /** The references that only the code of a type could resolve, if anything. */
  public static List<String> unresolved(Catalog catalog) {
    return catalog.items().stream()
        .flatMap(item -> Item.RELATIONSHIPS.stream().flatMap(name -> item.words(name).stream()))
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
  public static List<Relation> of(
      Catalog catalog, Map<String, Item> otherNames, List<Relation> automatic)
      throws InvalidGraphException {
    Relations all = new Relations();
    List<Problem> problems = new ArrayList<>();
    for (Item item : catalog.items()) {
      for (String name : Item.RELATIONSHIPS) {
        for (String reference : item.words(name)) {
          Item other = catalog.find(reference).orElse(otherNames.get(reference));
          if (other == null) {
            problems.add(
                new Problem(
                    item.place(),
                    "%s: %s names %s, which is not in the catalog; declare it, or drop that"
                        .formatted(item, name, reference)));
          } else {
            all.addWritten(item, name, other);
          }
        }
      }
    }
    if (!problems.isEmpty()) {
      throw new InvalidGraphException(problems);
    }
    for (Item item : catalog.items()) {
      Autorequires.of(item, catalog)
          .forEach(needed -> all.addAutomatic(new Relation(needed, item, false)));
    }
    automatic.forEach(all::addAutomatic);
    return all.refreshes.entrySet().stream()
        .map(edge -> new Relation(edge.getKey().from, edge.getKey().to, edge.getValue()))
        .toList();
  }

  private void addWritten(Item item, String name, Item other) {
    boolean itemIsFirst = name.equals("before") || name.equals("notify");
    refreshes.merge(
        itemIsFirst ? new Pair(item, other) : new Pair(other, item),
        name.equals("notify") || name.equals("subscribe"),
        Boolean::logicalOr);
  }

  private void addAutomatic(Relation relation) {
    if (!relation.from().equals(relation.to())
        && !refreshes.containsKey(new Pair(relation.to(), relation.from()))) {
      refreshes.putIfAbsent(new Pair(relation.from(), relation.to()), relation.refreshes());
    }
  }
}
