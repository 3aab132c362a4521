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
 * @param folder if given, a resource is skipped unless it is plain content directly in that folder,
 *     as its {@linkplain dev.tend.api.kind.Confinable kind} judges
 * @param allowed what a resource in the folder may ask for beyond plain content: names of fields,
 *     {@code directory} or {@code meta}
 * @param ties edges between each resource and others of the graph
 * @param use the use of a role in which it is written, if any
 */
public record Collect(
    String kind,
    String host,
    String name,
    Value.Mapping fields,
    Value.Mapping meta,
    Optional<Path> folder,
    List<String> allowed,
    List<Tie> ties,
    Place place,
    Optional<RoleUse> use) {
  public Collect {
    allowed = List.copyOf(allowed);
    ties = List.copyOf(ties);
  }

  /** A collect outside any role. */
  public Collect(
      String kind,
      String host,
      String name,
      Value.Mapping fields,
      Value.Mapping meta,
      Optional<Path> folder,
      List<String> allowed,
      List<Tie> ties,
      Place place) {
    this(kind, host, name, fields, meta, folder, allowed, ties, place, Optional.empty());
  }

  /** A collect that allows nothing beyond plain content in its folder, if it has one. */
  public Collect(
      String kind,
      String host,
      String name,
      Value.Mapping fields,
      Value.Mapping meta,
      Optional<Path> folder,
      List<Tie> ties,
      Place place) {
    this(kind, host, name, fields, meta, folder, List.of(), ties, place);
  }

  /**
   * An edge with one end at each collected resource.
   *
   * @param otherIsFirst whether the edge runs from the other resource, and not to it
   */
  public record Tie(ResourceId other, boolean otherIsFirst, Edge.Type type, Place place) {}
}
