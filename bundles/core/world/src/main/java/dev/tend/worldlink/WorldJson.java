package dev.tend.worldlink;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Value;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Plain values as JSON. Binary content is {@code {"$base64": "..."}}, so a key of the user's that
 * starts with a dollar sign gets another.
 */
final class WorldJson {
  private static final String BINARY = "$base64";
  private static final int DEEPEST = 200;
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
          .streamReadConstraints(StreamReadConstraints.builder().maxNestingDepth(DEEPEST).build())
          .build();

  private WorldJson() {}

  /** Takes what {@link Value#of} takes. */
  static Bytes encode(Object plain) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (JsonGenerator json = JSON.createGenerator(bytes)) {
      write(Value.of(plain), json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return Bytes.copyOf(bytes.toByteArray());
  }

  private static void write(Value value, JsonGenerator json) throws IOException {
    switch (value) {
      case Value.Text text when !text.secret() -> json.writeString(text.text());
      case Value.Binary binary when !binary.secret() -> {
        json.writeStartObject();
        json.writeStringField(BINARY, Base64.getEncoder().encodeToString(binary.bytes().toArray()));
        json.writeEndObject();
      }
      case Value.Sequence list -> {
        json.writeStartArray();
        for (Value item : list.items()) {
          write(item, json);
        }
        json.writeEndArray();
      }
      case Value.Mapping map -> {
        json.writeStartObject();
        for (Value.Entry entry : map.entries()) {
          json.writeFieldName(entry.key().startsWith("$") ? "$" + entry.key() : entry.key());
          write(entry.value(), json);
        }
        json.writeEndObject();
      }
      default -> throw new IllegalArgumentException("a secret or a reference cannot be shared");
    }
  }

  static Value decode(Bytes bytes, Place place) throws Failure {
    try (JsonParser json = JSON.createParser(bytes.toArray())) {
      Value value = read(json.nextToken(), json, place);
      if (json.nextToken() != null) {
        throw new Failure("it holds more than one value");
      }
      return value;
    } catch (Failure e) {
      throw e;
    } catch (IOException | IllegalArgumentException e) {
      throw new Failure("it is not well-formed JSON");
    }
  }

  static Value.Mapping decodeMap(Bytes bytes, Place place) throws Failure {
    if (decode(bytes, place) instanceof Value.Mapping map) {
      return map;
    }
    throw new Failure("it is not a JSON object");
  }

  /** What another program has stored without JSON's quotes is taken as it is. */
  static String text(Bytes bytes) {
    try {
      return decode(bytes, Place.NOWHERE) instanceof Value.Text text
          ? text.text()
          : bytes.lossyText();
    } catch (Failure notJson) {
      return bytes.lossyText();
    }
  }

  /** One text of an object, or "" if there is none. */
  static String field(Bytes bytes, String name) {
    try {
      return decodeMap(bytes, Place.NOWHERE).get(name).orElse(null) instanceof Value.Text text
          ? text.text()
          : "";
    } catch (Failure notAnObject) {
      return "";
    }
  }

  private static Value read(@Nullable JsonToken token, JsonParser json, Place place)
      throws IOException {
    if (token == JsonToken.START_OBJECT) {
      return readObject(json, place);
    }
    if (token == JsonToken.START_ARRAY) {
      List<Value> items = new ArrayList<>();
      for (JsonToken next = json.nextToken();
          next != JsonToken.END_ARRAY;
          next = json.nextToken()) {
        items.add(read(next, json, place));
      }
      return new Value.Sequence(items, place);
    }
    if (token == null || token == JsonToken.VALUE_NULL) {
      throw new Failure("it lacks a value");
    }
    return new Value.Text(json.getText(), false, place);
  }

  private static Value readObject(JsonParser json, Place place) throws IOException {
    Map<String, Value.Entry> entries = new LinkedHashMap<>();
    for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
      Value value = read(json.nextToken(), json, place);
      if (key.equals(BINARY)
          && value instanceof Value.Text text
          && entries.isEmpty()
          && json.nextFieldName() == null) {
        return new Value.Binary(
            Bytes.copyOf(Base64.getDecoder().decode(text.text())), false, place);
      }
      if (key.startsWith("$") && !key.startsWith("$$")) {
        throw new Failure("it holds a sort of value that this Tend does not know");
      }
      String name = key.startsWith("$") ? key.substring(1) : key;
      entries.put(name, new Value.Entry(name, place, value));
    }
    return new Value.Mapping(List.copyOf(entries.values()), place);
  }
}
