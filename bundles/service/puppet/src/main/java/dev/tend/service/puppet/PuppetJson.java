package dev.tend.service.puppet;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import dev.tend.api.Failure;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A JSON object, whose values are strings, {@link BigDecimal}s, booleans, lists and more of these.
 * A key whose value is null is left out, and in a list null is {@link #NULL}. The readers give a
 * default for a value that is missing or of another type.
 */
public record PuppetJson(Map<String, Object> entries) {
  /** Stands for null in a list. */
  public static final Object NULL = Nothing.NULL;

  public static final PuppetJson EMPTY = new PuppetJson(Map.of());

  private enum Nothing {
    NULL
  }

  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxStringLength(Integer.MAX_VALUE)
                  .maxNestingDepth(200)
                  .build())
          .build();

  /** Takes keys and values by turns. */
  public static PuppetJson of(Object... pairs) {
    Map<String, Object> entries = new LinkedHashMap<>();
    for (int i = 0; i < pairs.length; i += 2) {
      entries.put((String) pairs[i], pairs[i + 1]);
    }
    return new PuppetJson(entries);
  }

  public static PuppetJson parse(String text) throws Failure {
    return parse(text.getBytes(UTF_8));
  }

  /** Reads UTF-8, -16 or -32, with or without a byte-order mark. */
  public static PuppetJson parse(byte[] bytes) throws Failure {
    try (JsonParser parser = FACTORY.createParser(bytes)) {
      if (parser.nextToken() != JsonToken.START_OBJECT) {
        throw new Failure("it is not a JSON object");
      }
      PuppetJson object = (PuppetJson) read(parser);
      if (parser.nextToken() != null) {
        throw new Failure("more follows its JSON object");
      }
      return object;
    } catch (JsonProcessingException e) {
      // The parser's message would quote the text, which may hold a secret.
      JsonLocation at = e.getLocation();
      throw new Failure(
          at == null
              ? "its JSON is nested more than 200 deep, or has a huge number or key"
              : "it is not valid JSON at line " + at.getLineNr() + ", column " + at.getColumnNr());
    } catch (IOException e) {
      throw e instanceof Failure failure ? failure : new Failure("it is not valid Unicode");
    }
  }

  private static Object read(JsonParser parser) throws IOException {
    return switch (parser.currentToken()) {
      case START_OBJECT -> {
        Map<String, Object> entries = new LinkedHashMap<>();
        for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
          if (parser.nextToken() != JsonToken.VALUE_NULL) {
            entries.put(key, read(parser));
          }
        }
        yield new PuppetJson(entries);
      }
      case START_ARRAY -> {
        List<Object> items = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          items.add(read(parser));
        }
        yield items;
      }
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> parser.getDecimalValue();
      case VALUE_TRUE, VALUE_FALSE -> parser.getBooleanValue();
      case VALUE_NULL -> NULL;
      default -> parser.getText();
    };
  }

  /** It is one line. */
  public String write() {
    StringWriter text = new StringWriter();
    try (JsonGenerator out = FACTORY.createGenerator(text)) {
      write(this, out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  private static void write(Object value, JsonGenerator out) throws IOException {
    switch (value) {
      case PuppetJson object -> {
        out.writeStartObject();
        for (Map.Entry<String, Object> entry : object.entries.entrySet()) {
          out.writeFieldName(entry.getKey());
          write(entry.getValue(), out);
        }
        out.writeEndObject();
      }
      case Collection<?> items -> {
        out.writeStartArray();
        for (Object item : items) {
          write(item, out);
        }
        out.writeEndArray();
      }
      case Number number -> out.writeNumber(number.toString());
      case Boolean flag -> out.writeBoolean(flag);
      case Nothing _ -> out.writeNull();
      default -> out.writeString(value.toString());
    }
  }

  public PuppetJson with(String key, Object value) {
    Map<String, Object> more = new LinkedHashMap<>(entries);
    more.put(key, value);
    return new PuppetJson(more);
  }

  public PuppetJson without(Collection<String> keys) {
    Map<String, Object> fewer = new LinkedHashMap<>(entries);
    keys.forEach(fewer::remove);
    return new PuppetJson(fewer);
  }

  public boolean has(String key) {
    return entries.containsKey(key);
  }

  public String text(String key) {
    return entries.get(key) instanceof String text ? text : "";
  }

  public int number(String key) {
    return entries.get(key) instanceof Number number ? (int) number.doubleValue() : 0;
  }

  public boolean flag(String key) {
    return entries.get(key) instanceof Boolean flag && flag;
  }

  public PuppetJson object(String key) {
    return entries.get(key) instanceof PuppetJson object ? object : EMPTY;
  }

  /** Those items of a list that are of the type. */
  public <T> List<T> list(String key, Class<T> type) {
    return entries.get(key) instanceof List<?> items
        ? items.stream().filter(type::isInstance).map(type::cast).toList()
        : List.of();
  }

  /** Gives the keys only: a value may be a secret. */
  @Override
  public String toString() {
    return entries.keySet().toString();
  }
}
