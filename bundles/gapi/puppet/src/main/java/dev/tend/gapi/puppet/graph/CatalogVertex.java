package dev.tend.gapi.puppet.graph;

import dev.tend.gapi.puppet.translate.CatalogItem;
import dev.tend.gapi.puppet.translate.ItemHandling;
import java.util.LinkedHashMap;
import java.util.Map;

/** A resource, or the start or the end of a container. Each edge says whether it refreshes. */
final class CatalogVertex {
  final CatalogItem item;
  final String name;
  final ItemHandling handling;

  /** Its resource's position in manifest order. */
  final int position;

  final Map<CatalogVertex, Boolean> before = new LinkedHashMap<>();
  final Map<CatalogVertex, Boolean> after = new LinkedHashMap<>();

  CatalogVertex(CatalogItem item, String suffix, ItemHandling handling, int position) {
    this.item = item;
    this.name = item + suffix;
    this.handling = handling;
    this.position = position;
  }

  boolean isPassive() {
    return handling instanceof ItemHandling.Passive;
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
      case ItemHandling.Passive passive ->
          passive == ItemHandling.Passive.RELAY && refreshesOthers();
      case ItemHandling.HandedOver _ -> true;
      case ItemHandling.Native own ->
          own.refresh() == ItemHandling.Refresh.TAKEN
              || (own.refresh() == ItemHandling.Refresh.ONLY_PASSED_ON && refreshesOthers());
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
