package dev.tend.engine.plan;

import dev.tend.api.Failure;
import dev.tend.api.graph.ResourceId;
import dev.tend.api.graph.Value;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads and writes one object of a saved plan. */
record PlanObject(Value.Mapping map) {
  /** Makes an object from alternating keys and values, and keeps their order. */
  static Value.Mapping of(Object... pairs) {
    Map<Object, Object> object = new LinkedHashMap<>();
    for (int i = 0; i < pairs.length; i += 2) {
      Object value = pairs[i + 1];
      object.put(
          pairs[i],
          value instanceof ResourceId id ? of("kind", id.kind(), "name", id.name()) : value);
    }
    return Value.Mapping.of(object);
  }

  static Failure damaged(String what) {
    return new Failure("the plan is damaged: " + what + "; make it again with tend plan --out");
  }

  static <T extends Value> T as(Class<T> type, @Nullable Value value, String key) throws Failure {
    if (!type.isInstance(value)) {
      throw damaged("\"" + key + "\" is missing or of the wrong sort");
    }
    return type.cast(value);
  }

  private <T extends Value> T get(Class<T> type, String key) throws Failure {
    return as(type, map.get(key).orElse(null), key);
  }

  boolean has(String key) {
    return map.get(key).isPresent();
  }

  String text(String key) throws Failure {
    return get(Value.Text.class, key).text();
  }

  /** Empty text stands for none. */
  Optional<String> optional(String key) throws Failure {
    return Optional.of(text(key)).filter(text -> !text.isEmpty());
  }

  boolean flag(String key) throws Failure {
    return Boolean.parseBoolean(text(key));
  }

  int number(String key) throws Failure {
    if (!text(key).matches("\\d{1,9}")) {
      throw damaged("\"" + key + "\" is not a number");
    }
    return Integer.parseInt(text(key));
  }

  ResourceId id(String key) throws Failure {
    return new ResourceId(object(key).text("kind"), object(key).text("name"));
  }

  PlanObject object(String key) throws Failure {
    return new PlanObject(get(Value.Mapping.class, key));
  }

  Map<String, String> texts(String key) throws Failure {
    Map<String, String> texts = new TreeMap<>();
    for (Value.Entry entry : object(key).map.entries()) {
      texts.put(entry.key(), as(Value.Text.class, entry.value(), entry.key()).text());
    }
    return texts;
  }

  List<String> textList(String key) throws Failure {
    List<String> texts = new ArrayList<>();
    for (Value item : get(Value.Sequence.class, key).items()) {
      texts.add(as(Value.Text.class, item, key).text());
    }
    return texts;
  }

  interface Reader<T> {
    T read(PlanObject object) throws Failure;
  }

  <T> List<T> list(String key, Reader<T> reader) throws Failure {
    List<T> list = new ArrayList<>();
    for (Value item : get(Value.Sequence.class, key).items()) {
      list.add(reader.read(new PlanObject(as(Value.Mapping.class, item, key))));
    }
    return list;
  }
}
