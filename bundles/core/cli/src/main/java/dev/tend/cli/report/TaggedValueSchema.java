package dev.tend.cli.report;

import dev.tend.kit.json.JsonObject;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Makes room for YAML tags in a schema. A validator sees only what follows a tag: the text of a
 * template or a reference, a secret's source, or a key of the World.
 */
final class TaggedValueSchema {
  private TaggedValueSchema() {}

  /** A map that can be added to, from keys and values in turn. */
  static Map<String, Object> object(Object... pairs) {
    return new LinkedHashMap<>(JsonObject.of(pairs).entries());
  }

  static Map<String, Object> definitions() {
    Map<String, Object> text = object("type", List.of("string", "null"), "pattern", "[.{]");
    Map<String, Object> secret =
        object(
            "type",
            "object",
            "propertyNames",
            object("enum", List.of("file", "env", "cmd")),
            "minProperties",
            1,
            "maxProperties",
            1);
    Map<String, Object> world =
        object(
            "type", "object",
            "propertyNames", object("enum", List.of("key", "default")),
            "required", List.of("key"));
    return object("tagged", object("anyOf", List.of(text, secret, world)));
  }

  /** The schema of a value, widened so that the value, or any part of it, may be tagged. */
  static Map<String, Object> allowedIn(Map<?, ?> schema) {
    return object("anyOf", List.of(inParts(schema), object("$ref", "#/definitions/tagged")));
  }

  private static Map<String, Object> inParts(Map<?, ?> schema) {
    Map<String, Object> widened = new TreeMap<>();
    schema.forEach((key, value) -> widened.put(key.toString(), widen(key.toString(), value)));
    return widened;
  }

  private static Object widen(String keyword, Object value) {
    if (keyword.equals("anyOf") && value instanceof List<?> choices) {
      return choices.stream().map(choice -> inParts((Map<?, ?>) choice)).toList();
    }
    if (keyword.equals("properties") && value instanceof Map<?, ?> fields) {
      Map<String, Object> widened = object();
      fields.forEach((name, field) -> widened.put(name.toString(), allowedIn((Map<?, ?>) field)));
      return widened;
    }
    boolean ofItems = keyword.equals("items") || keyword.equals("additionalProperties");
    return ofItems && value instanceof Map<?, ?> item ? allowedIn(item) : value;
  }
}
