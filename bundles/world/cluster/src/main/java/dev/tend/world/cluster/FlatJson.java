package dev.tend.world.cluster;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.kit.json.JsonObject;
import dev.tend.kit.json.JsonWriter;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A JSON object whose values are strings. Whatever is malformed or missing causes an {@link
 * IllegalArgumentException}.
 */
public record FlatJson(Map<String, String> fields) {

  public static FlatJson parse(Bytes bytes) {
    Map<String, String> fields = new TreeMap<>();
    try {
      JsonObject.parse(bytes.toArray())
          .entries()
          .forEach((name, value) -> {
            if (value instanceof String text) {
              fields.put(name, text);
            }
          });
    } catch (Failure malformed) {
      throw new IllegalArgumentException(malformed.message(), malformed);
    }
    return new FlatJson(fields);
  }

  public Bytes bytes() {
    return Bytes.utf8(JsonWriter.toText(new TreeMap<>(fields)));
  }

  public String text(String name) {
    String text = fields.get(name);
    if (text == null) {
      throw new IllegalArgumentException("it has no \"" + name + "\"");
    }
    return text;
  }

  /** Reads an id of a cluster or a member, which is in hexadecimal, as etcd shows it. */
  public long id(String name) {
    return Long.parseUnsignedLong(text(name), 16);
  }

  public List<URI> urls(String name) {
    return UrlLists.split(text(name));
  }
}
