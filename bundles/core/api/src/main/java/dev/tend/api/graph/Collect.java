package dev.tend.api.graph;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * Adds to a graph the resources of one kind that any host exports, this one included.
 *
 * @param host a glob for the exporter's name: {@code *} is any text, {@code ?} any one character,
 *     and a backslash makes the next character plain
 * @param name a glob for the resource's name
 * @param fields set in each resource, in place of what was exported
 * @param meta meta-parameters for each resource whose export does not set them
 * @param folder if given, a resource is skipped unless each path that it owns is directly in it
 * @param ties edges between each resource and others of the graph
 */
public record Collect(
    String kind,
    String host,
    String name,
    Value.Mapping fields,
    Value.Mapping meta,
    Optional<Path> folder,
    List<Tie> ties,
    Place place) {
  public Collect {
    ties = List.copyOf(ties);
  }

  /**
   * An edge with one end at each collected resource.
   *
   * @param otherIsFirst whether the edge runs from the other resource, and not to it
   */
  public record Tie(ResourceId other, boolean otherIsFirst, Edge.Type type, Place place) {}
}
