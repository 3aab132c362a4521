package dev.tend.engine.bind;

import dev.tend.api.Bytes;
import dev.tend.api.graph.Value;
import dev.tend.api.kind.TextOrList;
import dev.tend.engine.KindReference;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The field types that take more than one shape of value, or hold other values. */
final class CompositeFieldTypes {
  private CompositeFieldTypes() {}

  record ContentType() implements FieldType {
    @Override
    public @Nullable Object read(Value value, String field, BindingContext binding) {
      if (value instanceof Value.Text text) {
        return binding.isUnicode(text.text(), text.place(), field) ? Bytes.utf8(text.text()) : null;
      } else if (value instanceof Value.Binary binary) {
        return binary.bytes();
      }
      return value instanceof Value.Reference
          ? Bytes.EMPTY
          : binding.mismatch(value, field, describe());
    }

    @Override
    public String describe() {
      return "text or binary content";
    }

    @Override
    public Map<String, Object> schema() {
      return new ScalarFieldTypes.TextType().schema();
    }
  }

  record OptionalType(FieldType inner) implements FieldType {

    @Override
    public @Nullable Object read(Value value, String field, BindingContext binding) {
      // mgmt's graphs write '' for unset; only text and content can really be empty.
      if (value instanceof Value.Text text
          && text.text().isEmpty()
          && !(inner instanceof ScalarFieldTypes.TextType || inner instanceof ContentType)) {
        return Optional.empty();
      }
      Object read = inner.read(value, field, binding);
      return read == null ? null : Optional.of(read);
    }

    @Override
    public Object valueIfOmitted() {
      return Optional.empty();
    }

    @Override
    public String describe() {
      return inner.describe();
    }

    @Override
    public List<KindReference.Field> fields() {
      return inner.fields();
    }

    @Override
    public Map<String, Object> schema() {
      return inner.schema();
    }
  }

  /** A list. A single item may be written without the brackets. */
  record ListType(FieldType item) implements FieldType {

    @Override
    public @Nullable List<Object> read(Value value, String field, BindingContext binding) {
      List<Value> values = value instanceof Value.Sequence list ? list.items() : List.of(value);
      List<Object> items = new ArrayList<>(values.size());
      for (Value each : values) {
        Object read = item.read(each, field, binding);
        if (read != null) {
          items.add(read);
        }
      }
      return items.size() == values.size() ? List.copyOf(items) : null;
    }

    @Override
    public Object valueIfOmitted() {
      return List.of();
    }

    @Override
    public String describe() {
      return "a list, each " + item.describe();
    }

    @Override
    public List<KindReference.Field> fields() {
      return item.fields();
    }

    @Override
    public Map<String, Object> schema() {
      return Map.of(
          "anyOf", List.of(item.schema(), Map.of("type", "array", "items", item.schema())));
    }
  }

  record MapType(FieldType item) implements FieldType {

    @Override
    public @Nullable Object read(Value value, String field, BindingContext binding) {
      if (!(value instanceof Value.Mapping map)) {
        return binding.mismatch(value, field, "a map, such as {KEY: value}");
      }
      Map<String, Object> items = new LinkedHashMap<>();
      for (Value.Entry entry : map.entries()) {
        Object read = item.read(entry.value(), field + "." + entry.key(), binding);
        if (read != null && binding.isUnicode(entry.key(), entry.place(), "a key of " + field)) {
          items.put(entry.key(), read);
        }
      }
      return items.size() == map.entries().size() ? Collections.unmodifiableMap(items) : null;
    }

    @Override
    public Object valueIfOmitted() {
      return Map.of();
    }

    @Override
    public String describe() {
      return "a map, each value " + item.describe();
    }

    @Override
    public Map<String, Object> schema() {
      return Map.of(
          "type", List.of("object", "string", "null"), "additionalProperties", item.schema());
    }
  }

  static final class TextOrListType implements FieldType {
    private final FieldType text = new ScalarFieldTypes.TextType();
    private final ListType list = new ListType(text);

    @Override
    public @Nullable Object read(Value value, String field, BindingContext binding) {
      if (value instanceof Value.Sequence) {
        List<Object> items = list.read(value, field, binding);
        return items == null
            ? null
            : new TextOrList.Items(items.stream().map(String::valueOf).toList());
      }
      if (value instanceof Value.Mapping) {
        return binding.mismatch(value, field, describe());
      }
      Object one = text.read(value, field, binding);
      return one == null ? null : new TextOrList.Text(one.toString());
    }

    @Override
    public String describe() {
      return "text or a list";
    }

    @Override
    public Map<String, Object> schema() {
      return list.schema();
    }
  }
}
