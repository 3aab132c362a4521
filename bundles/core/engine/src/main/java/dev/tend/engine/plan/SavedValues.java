package dev.tend.engine.plan;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Value;
import dev.tend.engine.compile.AbsolutePaths;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Reads and writes a resource's values in a saved plan. Text and lists stay as they are. Any other
 * value becomes an object that names its type. A secret's text is left out.
 */
final class SavedValues {
  private SavedValues() {}

  /**
   * A value from another file than the resource's names that file, where its relative paths start.
   */
  static Value write(Value.Mapping fields, String file) {
    Map<String, Value> written = new LinkedHashMap<>();
    for (Value.Entry entry : fields.entries()) {
      Value value = writeValue(entry.value());
      String own = fileOf(entry.value().place());
      written.put(
          entry.key(), own.equals(file) ? value : PlanObject.of("file", own, "value", value));
    }
    return Value.Mapping.of(written);
  }

  static String fileOf(Place place) {
    return AbsolutePaths.absolute(place.file());
  }

  private static Value writeValue(Value value) {
    return switch (value) {
      case Value.Text text -> text.secret() ? PlanObject.of("secret", true) : text;
      case Value.Binary binary ->
          binary.secret()
              ? PlanObject.of("secret", true)
              : PlanObject.of(
                  "base64", Base64.getEncoder().encodeToString(binary.bytes().toArray()));
      case Value.Reference reference ->
          PlanObject.of("ref", PlanObject.of(reference.resource()), "output", reference.output());
      case Value.Sequence list ->
          Value.of(list.items().stream().map(SavedValues::writeValue).toList());
      case Value.Mapping map -> PlanObject.of("map", write(map, fileOf(map.place())));
    };
  }

  /** A secret comes back empty. */
  static Value.Mapping read(PlanObject fields, Place place) throws Failure {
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
    PlanObject object = new PlanObject(PlanObject.as(Value.Mapping.class, value, "value"));
    if (object.has("value")) {
      return readValue(object.map().get("value").orElseThrow(), Place.of(object.text("file")));
    } else if (object.has("secret")) {
      return new Value.Text("", true, place);
    } else if (object.has("ref")) {
      return new Value.Reference(object.id("ref"), object.text("output"), place);
    } else if (object.has("base64")) {
      return binary(object.text("base64"), place);
    }
    return read(object.object("map"), place);
  }

  private static Value binary(String base64, Place place) throws Failure {
    try {
      return new Value.Binary(Bytes.copyOf(Base64.getDecoder().decode(base64)), false, place);
    } catch (IllegalArgumentException e) {
      throw PlanObject.damaged("a value is not base64");
    }
  }
}
