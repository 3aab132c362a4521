package dev.tend.cli.report;

import dev.tend.kit.json.JsonObject;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Makes room for YAML tags in a schema. A validator sees only what follows a tag: the text of a
 * template, an expression or a reference, a file's name, a secret's source, or a key of the World.
 */
final class TaggedValueSchema {
  /** A dot, a brace or an operator tells such text from a misspelt choice or number. */
  private static final String TEXT_OF_A_TAG =
      "[.{\\[(|+*~<>]|[=!]=| (-|/|//|%|if|and|or|in|is) |^not ";

  private TaggedValueSchema() {}

  static JsonObject definitions() {
    JsonObject text = JsonObject.of("type", List.of("string", "null"), "pattern", TEXT_OF_A_TAG);
    JsonObject secret =
        withKeys("file", "age", "env", "cmd").with("minProperties", 1).with("maxProperties", 1);
    JsonObject world = withKeys("key", "default").with("required", List.of("key"));
    return JsonObject.of("tagged", JsonObject.of("anyOf", List.of(text, secret, world)));
  }

  private static JsonObject withKeys(String... keys) {
    return JsonObject.of("type", "object", "propertyNames", JsonObject.of("enum", List.of(keys)));
  }

  /** The alternatives that a value has, given that it or any part of it may be tagged. */
  static List<Object> choicesFor(Map<?, ?> schema) {
    return List.of(inParts(schema), JsonObject.of("$ref", "#/definitions/tagged"));
  }

  private static JsonObject allowedIn(Map<?, ?> schema) {
    return JsonObject.of("anyOf", choicesFor(schema));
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
      Map<String, Object> widened = new LinkedHashMap<>();
      fields.forEach((name, field) -> widened.put(name.toString(), allowedIn((Map<?, ?>) field)));
      return widened;
    }
    boolean ofItems = keyword.equals("items") || keyword.equals("additionalProperties");
    return ofItems && value instanceof Map<?, ?> item ? allowedIn(item) : value;
  }
}
