package dev.tend.kit.json;

import dev.tend.api.Failure;
import dev.tend.api.graph.Place;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A JSON object. When parsed, its values are strings, {@link BigDecimal}s, booleans, lists and more
 * of these. A key whose value is null is left out, and in a list null is {@link #NULL}. The
 * accessors give an empty, zero or false value for a member that is missing or of another type.
 */
public record JsonObject(Map<String, Object> entries) {
  /** Stands for null in a list. */
  public static final Object NULL = Null.NULL;

  public static final JsonObject EMPTY = new JsonObject(Map.of());

  private static final int MAX_DEPTH = 200;

  private enum Null {
    NULL
  }

  /** Takes keys and values by turns, and keeps their order. */
  public static JsonObject of(Object... keysAndValues) {
    Map<String, Object> entries = new LinkedHashMap<>();
    for (int i = 0; i < keysAndValues.length; i += 2) {
      entries.put((String) keysAndValues[i], keysAndValues[i + 1]);
    }
    return new JsonObject(entries);
  }

  /**
   * Reads UTF-8, UTF-16 or UTF-32, with or without a byte order mark. Of two members with one key,
   * the later counts.
   *
   * @throws Failure with a clause that quotes none of the text, such as "it is not a JSON object"
   */
  public static JsonObject parse(byte[] json) throws Failure {
    String notAnObject = "it is not a JSON object";
    try {
      if (JsonReader.read(json, MAX_DEPTH, new PlainBuilder()) instanceof JsonObject object) {
        return object;
      }
    } catch (MalformedJsonException malformed) {
      throw new Failure(
          switch (malformed.reason()) {
            case EMPTY -> notAnObject;
            case TRAILING_VALUE -> "more follows its JSON object";
            case TOO_DEEP, HUGE_TOKEN ->
                "its JSON is nested more than 200 deep, or has a huge number or key";
            case NOT_UNICODE -> "it is not valid Unicode";
            default -> String.valueOf(malformed.getMessage());
          });
    }
    throw new Failure(notAnObject);
  }

  /** A copy with one more member, or another value for it. */
  public JsonObject with(String key, Object value) {
    Map<String, Object> more = new LinkedHashMap<>(entries);
    more.put(key, value);
    return new JsonObject(more);
  }

  /** A copy that lacks these members. */
  public JsonObject without(Collection<String> keys) {
    Map<String, Object> fewer = new LinkedHashMap<>(entries);
    keys.forEach(fewer::remove);
    return new JsonObject(fewer);
  }

  public boolean has(String key) {
    return entries.containsKey(key);
  }

  public String text(String key) {
    return entries.get(key) instanceof String text ? text : "";
  }

  /** A fraction is cut off. */
  public int number(String key) {
    return entries.get(key) instanceof Number number ? (int) number.doubleValue() : 0;
  }

  public boolean flag(String key) {
    return entries.get(key) instanceof Boolean flag && flag;
  }

  public JsonObject object(String key) {
    return entries.get(key) instanceof JsonObject object ? object : EMPTY;
  }

  /** Those items of a list that are of the type. */
  public <T> List<T> list(String key, Class<T> type) {
    return entries.get(key) instanceof List<?> items
        ? items.stream().filter(type::isInstance).map(type::cast).toList()
        : List.of();
  }

  /** Gives the keys only, because a value may be a secret. {@link JsonWriter} gives the JSON. */
  @Override
  public String toString() {
    return entries.keySet().toString();
  }

  private static final class PlainBuilder implements JsonTreeBuilder<Object> {
    @Override
    public Object scalar(ScalarType type, String text, Place place) throws MalformedJsonException {
      try {
        return switch (type) {
          case STRING -> text;
          case NUMBER -> new BigDecimal(text);
          case BOOLEAN -> Boolean.valueOf(text);
          case NULL -> NULL;
        };
      } catch (NumberFormatException hugeExponent) {
        throw new MalformedJsonException(MalformedJsonException.Reason.HUGE_TOKEN, place);
      }
    }

    @Override
    public Object array(List<Object> items, Place place) {
      return items;
    }

    @Override
    public Object object(List<Member<Object>> members, Place place) {
      Map<String, Object> entries = new LinkedHashMap<>();
      for (Member<Object> member : members) {
        if (!NULL.equals(member.value())) {
          entries.put(member.key(), member.value());
        }
      }
      return new JsonObject(entries);
    }
  }
}
