package dev.tend.engine.bind;

import dev.tend.api.graph.Value;
import dev.tend.engine.KindReference;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One type of field: how its value is read, and how it is described to people and editors.
 *
 * @param description the type in words, for {@code tend kinds} and for messages
 * @param schema its JSON Schema
 * @param valueIfOmitted the value of a field that is left out, or null if it needs a default
 * @param fields those of the record that this type is or holds, if any
 */
record FieldType(
    String description,
    Map<String, Object> schema,
    @Nullable Object valueIfOmitted,
    List<KindReference.Field> fields,
    Reader<Value> reader) {

  interface Reader<V extends Value> {
    @Nullable Object read(V value, String field, BindingContext binding);
  }

  /**
   * Reads a value. A reference is read as a placeholder, so that a graph can be compiled before the
   * output exists. Returns null after reporting a problem, or if the type has no placeholder.
   */
  @Nullable Object read(Value value, String field, BindingContext binding) {
    return reader.read(value, field, binding);
  }
}
