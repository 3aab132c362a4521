package dev.tend.resource.file.record;

import dev.tend.api.Bytes;
import java.util.Base64;
import java.util.Map;
import java.util.TreeMap;

/**
 * An entry's extended attributes as the ledger keeps them. This is a stored format: a line for
 * each, with its value in base64, a space, and its name.
 */
public final class StoredExtendedAttributes {
  /** The kernel removes this attribute when a file gets another owner or group. */
  public static final String CAPABILITY = "security.capability";

  private StoredExtendedAttributes() {}

  static String textOf(Map<String, Bytes> attributes) {
    StringBuilder text = new StringBuilder();
    for (Map.Entry<String, Bytes> attribute : attributes.entrySet()) {
      text.append(Base64.getEncoder().encodeToString(attribute.getValue().toArray()))
          .append(' ')
          .append(RecordedAspect.escape(attribute.getKey()).replace("\n", "%0a"))
          .append('\n');
    }
    return text.toString();
  }

  static Map<String, Bytes> parse(String text) {
    Map<String, Bytes> attributes = new TreeMap<>();
    for (String line : text.split("\n", -1)) {
      int space = line.indexOf(' ');
      if (space >= 0) {
        attributes.put(
            RecordedAspect.unescape(line.substring(space + 1)),
            Bytes.copyOf(Base64.getDecoder().decode(line.substring(0, space))));
      }
    }
    return attributes;
  }
}
