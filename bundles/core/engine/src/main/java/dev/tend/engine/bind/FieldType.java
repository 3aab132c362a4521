package dev.tend.engine.bind;

import dev.tend.api.graph.Value;
import dev.tend.engine.KindReference;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One type of field: how its value is read, and how it is described to people and editors. */
interface FieldType {
  /**
   * Reads a value. A reference is read as a placeholder, so that a graph can be compiled before the
   * output exists. Returns null after reporting a problem, or if the type has no placeholder.
   */
  @Nullable Object read(Value value, String field, BindingContext binding);

  /** The value of a field that is left out and has no default, or null if it is required. */
  default @Nullable Object valueIfOmitted() {
    return null;
  }

  /** The type in words, for {@code tend kinds} and for messages. */
  String describe();

  /** The fields of the record that this type is or holds, if any. */
  default List<KindReference.Field> fields() {
    return List.of();
  }

  /** The JSON Schema of the field. */
  Map<String, Object> schema();
}
