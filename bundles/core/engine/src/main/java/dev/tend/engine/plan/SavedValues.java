package dev.tend.engine.plan;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Value;
import dev.tend.engine.compile.Places;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A resource's values in a saved plan. Text and lists stay as they are. Anything else is an object
 * that says what it is, and of a secret that is all it says.
 */
final class SavedValues {
  private SavedValues() {}

  /** Each value of a field is kept with its file, which a relative path is relative to. */
  static Value write(Value.Mapping fields, String file) {
    Map<String, Value> written = new LinkedHashMap<>();
    for (Value.Entry entry : fields.entries()) {
      Value value = writeValue(entry.value());
      String own = fileOf(entry.value().place());
      written.put(entry.key(), own.equals(file) ? value : Sheet.of("file", own, "value", value));
    }
    return Value.Mapping.of(written);
  }

  static String fileOf(Place place) {
    return Places.absolute(place.file());
  }

  private static Value writeValue(Value value) {
    return switch (value) {
      case Value.Text text -> text.secret() ? Sheet.of("secret", true) : text;
      case Value.Binary binary ->
          binary.secret()
              ? Sheet.of("secret", true)
              : Sheet.of("base64", Base64.getEncoder().encodeToString(binary.bytes().toArray()));
      case Value.Reference reference ->
          Sheet.of("ref", Sheet.of(reference.resource()), "output", reference.output());
      case Value.Sequence list ->
          Value.of(list.items().stream().map(SavedValues::writeValue).toList());
      case Value.Mapping map -> Sheet.of("map", write(map, fileOf(map.place())));
    };
  }

  /** A secret comes back empty. */
  static Value.Mapping read(Sheet fields, Place place) throws Failure {
    List<Value.Entry> entries = new ArrayList<>();
    for (Value.Entry entry : fields.map().entries()) {
      entries.add(new Value.Entry(entry.key(), place, readValue(entry.value(), place)));
    }
    return new Value.Mapping(entries, place);
  }

  private static Value readValue(Value value, Place place) throws Failure {
    if (value instanceof Value.Text text) {
      return new Value.Text(text.text(), false, place);
    }
    if (value instanceof Value.Sequence list) {
      List<Value> items = new ArrayList<>();
      for (Value item : list.items()) {
        items.add(readValue(item, place));
      }
      return new Value.Sequence(items, place);
    }
    Sheet sheet = new Sheet(Sheet.as(Value.Mapping.class, value, "value"));
    if (sheet.has("value")) {
      return readValue(sheet.map().get("value").orElseThrow(), Place.of(sheet.text("file")));
    } else if (sheet.has("secret")) {
      return new Value.Text("", true, place);
    } else if (sheet.has("ref")) {
      return new Value.Reference(sheet.id("ref"), sheet.text("output"), place);
    } else if (sheet.has("base64")) {
      return binary(sheet.text("base64"), place);
    }
    return read(sheet.sheet("map"), place);
  }

  private static Value binary(String base64, Place place) throws Failure {
    try {
      return new Value.Binary(Bytes.copyOf(Base64.getDecoder().decode(base64)), false, place);
    } catch (IllegalArgumentException e) {
      throw Sheet.damaged("a value is not base64");
    }
  }
}
