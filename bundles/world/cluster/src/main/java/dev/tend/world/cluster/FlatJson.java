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
record FlatJson(Map<String, String> fields) {

  static FlatJson parse(Bytes bytes) {
    try {
      JsonObject json = JsonObject.parse(bytes.toArray());
      Map<String, String> fields = new TreeMap<>();
      for (Map.Entry<String, Object> member : json.entries().entrySet()) {
        if (member.getValue() instanceof String text) {
          fields.put(member.getKey(), text);
        }
      }
      return new FlatJson(fields);
    } catch (Failure malformed) {
      throw new IllegalArgumentException(malformed.message(), malformed);
    }
  }

  Bytes bytes() {
    return Bytes.utf8(JsonWriter.toText(new TreeMap<>(fields)));
  }

  String text(String name) {
    String text = fields.get(name);
    if (text == null) {
      throw new IllegalArgumentException("it has no \"" + name + "\"");
    }
    return text;
  }

  /** Reads an id of a cluster or a member, which is in hexadecimal, as etcd shows it. */
  long id(String name) {
    return Long.parseUnsignedLong(text(name), 16);
  }

  List<URI> urls(String name) {
    return UrlLists.split(text(name));
  }
}
