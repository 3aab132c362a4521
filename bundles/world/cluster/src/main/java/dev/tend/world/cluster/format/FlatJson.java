package dev.tend.world.cluster.format;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.tend.api.Bytes;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A JSON object whose values are strings. What cannot be read is an IllegalArgumentException. */
public record FlatJson(Map<String, String> fields) {
  private static final JsonFactory JSON = new JsonFactory();

  public static FlatJson parse(Bytes bytes) {
    Map<String, String> fields = new TreeMap<>();
    try (JsonParser json = JSON.createParser(bytes.toArray())) {
      if (json.nextToken() != JsonToken.START_OBJECT) {
        throw new IllegalArgumentException("it is no JSON object");
      }
      while (json.nextToken() == JsonToken.FIELD_NAME) {
        if (json.nextToken() == JsonToken.VALUE_STRING) {
          fields.put(json.currentName(), json.getText());
        }
        json.skipChildren();
      }
    } catch (IOException e) {
      throw new IllegalArgumentException("it is not JSON", e);
    }
    return new FlatJson(fields);
  }

  public Bytes bytes() {
    StringWriter text = new StringWriter();
    try (JsonGenerator json = JSON.createGenerator(text)) {
      json.writeStartObject();
      for (var field : new TreeMap<>(fields).entrySet()) {
        json.writeStringField(field.getKey(), field.getValue());
      }
      json.writeEndObject();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return Bytes.utf8(text.toString());
  }

  public String text(String name) {
    String text = fields.get(name);
    if (text == null) {
      throw new IllegalArgumentException("it has no \"" + name + "\"");
    }
    return text;
  }

  /** etcd's ids are written as etcd shows them. */
  public long id(String name) {
    return Long.parseUnsignedLong(text(name), 16);
  }

  public List<URI> urls(String name) {
    return UrlLists.split(text(name));
  }
}
