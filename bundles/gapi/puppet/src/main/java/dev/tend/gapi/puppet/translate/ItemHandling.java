package dev.tend.gapi.puppet.translate;

import java.util.Map;
import java.util.Optional;

/** What becomes of one resource of a catalog. */
public sealed interface ItemHandling {
  /** It has no work of its own, and only takes part in the order. */
  enum Passive implements ItemHandling {
    /** A container or an Anchor, which passes refreshes on. */
    RELAY,
    /** One that only other resources read, such as a fragment. */
    SILENT
  }

  /** Puppet itself handles it. */
  record HandedOver(String reason) implements ItemHandling {}

  /** What a refresh does to a resource. Puppet passes on each that a type has a method for. */
  enum Refresh {
    IGNORED,
    ONLY_PASSED_ON,
    TAKEN
  }

  /** One resource of the graph. Values are converted as by {@link dev.tend.api.graph.Value#of}. */
  record TendResource(String kind, String name, Map<String, ?> fields, Map<String, ?> meta) {
    public TendResource(String kind, String name, Map<String, ?> fields) {
      this(kind, name, fields, Map.of());
    }
  }

  /**
   * Tend's kinds handle it.
   *
   * @param refresher takes refreshes in place of the main part, and comes after it
   * @param independent whether it cannot affect another independent resource, so that such
   *     neighbours in the manifest may run in parallel
   */
  record Native(
      TendResource main, Refresh refresh, Optional<TendResource> refresher, boolean independent)
      implements ItemHandling {
    /** One resource with the title as its name. */
    Native(String kind, CatalogItem item, Map<String, ?> fields, Refresh refresh) {
      this(new TendResource(kind, item.title(), fields), refresh, Optional.empty(), false);
    }
  }
}
