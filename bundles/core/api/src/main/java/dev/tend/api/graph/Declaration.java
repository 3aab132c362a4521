package dev.tend.api.graph;

import java.util.Map;
import java.util.Optional;

/**
 * One resource as a graph declares it. The engine checks the fields against the kind, and the
 * meta-parameters against its own list, so a GAPI need know neither.
 *
 * @param use the use of a role that declares it, if any; declarations that differ only in this
 *     merge
 */
public record Declaration(
    ResourceId id, Value.Mapping fields, Value.Mapping meta, Place place, Optional<RoleUse> use) {
  /** A declaration outside any role. */
  public Declaration(ResourceId id, Value.Mapping fields, Value.Mapping meta, Place place) {
    this(id, fields, meta, place, Optional.empty());
  }

  /** A declaration made by a program, with fields converted as {@link Value#of} does. */
  public static Declaration of(String kind, String name, Map<String, ?> fields) {
    return new Declaration(
        new ResourceId(kind, name), Value.Mapping.of(fields), Value.Mapping.EMPTY, Place.NOWHERE);
  }
}
