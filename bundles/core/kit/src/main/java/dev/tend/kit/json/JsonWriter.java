package dev.tend.kit.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import dev.tend.api.graph.Value;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Writes JSON. Equal input gives the same bytes in every process.
 *
 * <ul>
 *   <li>A {@link JsonObject}, a {@link Value.Mapping} and a {@link SequencedMap} become an object
 *       with the keys in their order. The keys of any other {@link Map} are sorted.
 *   <li>A {@link Collection} and a {@link Value.Sequence} become an array.
 *   <li>An {@link Optional} becomes its content, or null if it is empty. So does {@link
 *       JsonObject#NULL}.
 *   <li>A {@link Number} and a {@link Boolean} stay what they are.
 *   <li>A secret, a {@link Value.Binary} and a {@link Value.Reference} have no form in JSON, and
 *       cause an {@link IllegalArgumentException}.
 *   <li>Anything else becomes the string that its {@code toString} gives.
 * </ul>
 */
public final class JsonWriter {
  private static final JsonFactory FACTORY = new JsonFactory();

  /** Text that is JSON already, and is written as it is. */
  public record Verbatim(String json) {}

  private JsonWriter() {}

  /** Writes one line. */
  public static String toText(Object value) {
    StringWriter text = new StringWriter();
    try (JsonGenerator json = FACTORY.createGenerator(text)) {
      write(value, json);
    } catch (IOException impossibleInMemory) {
      throw new UncheckedIOException(impossibleInMemory);
    }
    return text.toString();
  }

  /** Writes one line of UTF-8, in which a character above U+FFFF is a pair of escapes. */
  public static byte[] toBytes(Object value) {
    return toBytes(value, false);
  }

  /** As {@link #toBytes}, but with each member and item on a line, and a final line break. */
  public static byte[] toIndentedBytes(Object value) {
    return toBytes(value, true);
  }

  private static byte[] toBytes(Object value, boolean indented) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (JsonGenerator json = FACTORY.createGenerator(bytes)) {
      if (indented) {
        Separators spacing =
            Separators.createDefaultInstance()
                .withObjectFieldValueSpacing(Separators.Spacing.AFTER);
        json.setPrettyPrinter(
            new DefaultPrettyPrinter(spacing)
                .withArrayIndenter(DefaultIndenter.SYSTEM_LINEFEED_INSTANCE));
      }
      write(value, json);
      json.writeRaw(indented ? "\n" : "");
    } catch (IOException impossibleInMemory) {
      throw new UncheckedIOException(impossibleInMemory);
    }
    return bytes.toByteArray();
  }

  private static void write(@Nullable Object value, JsonGenerator json) throws IOException {
    if (value instanceof Value graphValue) {
      writeValue(graphValue, json);
    } else if (value instanceof JsonObject object) {
      writeObject(object.entries(), json);
    } else if (value instanceof Map<?, ?> map) {
      // Map.of has another order in every process.
      writeObject(map instanceof SequencedMap ? map : new TreeMap<>(map), json);
    } else if (value instanceof Collection<?> items) {
      json.writeStartArray();
      for (Object item : items) {
        write(item, json);
      }
      json.writeEndArray();
    } else if (value instanceof Optional<?> optional) {
      write(optional.isPresent() ? optional.get() : null, json);
    } else if (value instanceof Verbatim verbatim) {
      json.writeRawValue(verbatim.json());
    } else if (value == null || value.equals(JsonObject.NULL)) {
      json.writeNull();
    } else if (value instanceof Number || value instanceof Boolean) {
      json.writeObject(value);
    } else {
      json.writeString(value.toString());
    }
  }

  private static void writeObject(Map<?, ?> members, JsonGenerator json) throws IOException {
    json.writeStartObject();
    for (Map.Entry<?, ?> member : members.entrySet()) {
      json.writeFieldName(member.getKey().toString());
      write(member.getValue(), json);
    }
    json.writeEndObject();
  }

  private static void writeValue(Value value, JsonGenerator json) throws IOException {
    if (value instanceof Value.Text text && !text.secret()) {
      json.writeString(text.text());
    } else if (value instanceof Value.Sequence list) {
      write(list.items(), json);
    } else if (value instanceof Value.Mapping map) {
      json.writeStartObject();
      for (Value.Entry entry : map.entries()) {
        json.writeFieldName(entry.key());
        writeValue(entry.value(), json);
      }
      json.writeEndObject();
    } else {
      throw new IllegalArgumentException("JSON cannot hold a secret, a reference or bytes");
    }
  }
}
