package dev.tend.engine.bind;

import dev.tend.api.graph.Value;
import dev.tend.engine.KindReference;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One sort of field: how it is read, and how it is described. */
interface FieldType {
  /**
   * Reads a value. A reference reads as a stand-in, which lets a graph be compiled before the
   * output exists. Gives null after reporting a problem, or if the type has no stand-in.
   */
  @Nullable Object read(Value value, String field, BindingContext binding);

  /** The value of a field that is left out and has no default, or null if it is required. */
  default @Nullable Object valueIfOmitted() {
    return null;
  }

  /** The type in words, for the reference. */
  String describe();

  /** The fields of the record that it is or holds, if any. */
  default List<KindReference.Field> fields() {
    return List.of();
  }

  Map<String, Object> schema();
}
