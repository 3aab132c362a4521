package dev.tend.api.graph;

import java.util.Map;

/**
 * One resource as a graph declares it. The engine checks the fields against the kind, and the
 * meta-parameters against its own list, so a GAPI need know neither.
 */
public record Declaration(ResourceId id, Value.Mapping fields, Value.Mapping meta, Place place) {
  /** A declaration made by a program, with fields converted as {@link Value#of} does. */
  public static Declaration of(String kind, String name, Map<String, ?> fields) {
    return new Declaration(
        new ResourceId(kind, name), Value.Mapping.of(fields), Value.Mapping.EMPTY, Place.NOWHERE);
  }
}
