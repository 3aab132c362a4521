package dev.tend.engine;

import dev.tend.api.kind.Output;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a kind takes and gives, derived from its record of fields.
 *
 * @param ignored keys that are accepted and have no effect
 */
public record KindReference(
    String name, String doc, List<Field> fields, List<String> ignored, List<Output> outputs) {

  /**
   * One field.
   *
   * @param type in words
   * @param schema its JSON Schema, as plain lists, maps and scalars
   */
  public record Field(
      String name,
      String type,
      boolean required,
      Optional<String> defaultValue,
      String doc,
      Map<String, Object> schema) {}
}
