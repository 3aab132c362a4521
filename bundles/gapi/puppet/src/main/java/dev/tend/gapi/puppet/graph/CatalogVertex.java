package dev.tend.gapi.puppet.graph;

import dev.tend.gapi.puppet.catalog.CatalogItem;
import dev.tend.gapi.puppet.translate.Handling;
import java.util.LinkedHashMap;
import java.util.Map;

/** A resource, or the start or the end of a container. Each edge says whether it refreshes. */
final class CatalogVertex {
  final CatalogItem item;
  final String name;
  final Handling handling;

  /** Its resource's position in manifest order. */
  final int position;

  final Map<CatalogVertex, Boolean> before = new LinkedHashMap<>();
  final Map<CatalogVertex, Boolean> after = new LinkedHashMap<>();

  CatalogVertex(CatalogItem item, String suffix, Handling handling, int position) {
    this.item = item;
    this.name = item + suffix;
    this.handling = handling;
    this.position = position;
  }

  boolean isPassive() {
    return handling instanceof Handling.Passive;
  }

  void precede(CatalogVertex later, boolean refreshes) {
    later.before.put(this, after.merge(later, refreshes, Boolean::logicalOr));
  }

  void stopRefreshing(CatalogVertex later) {
    after.put(later, false);
    later.before.put(this, false);
  }

  boolean isRefreshed() {
    return before.containsValue(true);
  }

  boolean refreshesOthers() {
    return after.containsValue(true);
  }

  /** Whether a refresh that reaches it has any effect. */
  boolean usesRefresh() {
    return switch (handling) {
      case Handling.Passive passive -> passive == Handling.Passive.RELAY && refreshesOthers();
      case Handling.HandedOver _ -> true;
      case Handling.Native own ->
          own.refresh() == Handling.Refresh.TAKEN
              || (own.refresh() == Handling.Refresh.ONLY_PASSED_ON && refreshesOthers());
    };
  }

  /** Removes this vertex, and connects its predecessors to its successors. */
  void bypass() {
    before.keySet().forEach(earlier -> earlier.after.remove(this));
    after.keySet().forEach(later -> later.before.remove(this));
    before.forEach(
        (earlier, in) -> after.forEach((later, out) -> earlier.precede(later, in && out)));
  }
}
