package dev.tend.engine.compile;

import dev.tend.api.graph.ResourceId;
import dev.tend.engine.world.ExportedResource;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The other hosts' exports, as far as they have been read. Use it from one thread at a time. */
public final class KnownExports {
  private final Map<ResourceId, Map<String, ExportedResource>> exports = new HashMap<>();
  private final String hostname;
  private boolean known;
  private List<String> malformed = List.of();

  /** Starts with nothing known. This host's exports are ignored, since its graph has them. */
  public KnownExports(String hostname) {
    this.hostname = hostname;
  }

  /** Knows that there are no exports, for a graph that is compiled without a World. */
  public static KnownExports none(String hostname) {
    KnownExports knownExports = new KnownExports(hostname);
    knownExports.known = true;
    return knownExports;
  }

  /** Applies the changes, and returns the ids that they concern. */
  public Set<ResourceId> update(ExportedResource.Changes changes) {
    known = true;
    malformed = changes.malformed();
    Set<ResourceId> changed = new HashSet<>();
    changes
        .changed()
        .forEach((source, export) -> {
          if (!source.host().equals(hostname)) {
            Map<String, ExportedResource> hosts =
                exports.computeIfAbsent(source.id(), _ -> new TreeMap<>());
            hosts.compute(source.host(), (_, _) -> export.orElse(null));
            exports.remove(source.id(), Map.of());
            changed.add(source.id());
          }
        });
    return changed;
  }

  public boolean areKnown() {
    return known;
  }

  public List<String> malformed() {
    return malformed;
  }

  String hostname() {
    return hostname;
  }

  Set<ResourceId> ids() {
    return exports.keySet();
  }

  /** The exports of this id, by host. */
  Map<String, ExportedResource> of(ResourceId id) {
    return exports.getOrDefault(id, Map.of());
  }
}
