package dev.tend.engine.bind;

import dev.tend.api.graph.Spelling;
import dev.tend.api.graph.Value;
import dev.tend.api.kind.Ignores;
import dev.tend.engine.KindReference;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads a map into a record, key by key. */
final class RecordType implements FieldType {
  private final Map<String, Integer> indexes = new LinkedHashMap<>();
  private final List<Slot> slots = new ArrayList<>();
  private final List<String> ignored;
  private final Constructor<?> constructor;
  private final String noun;

  /** The noun is what messages call a key. */
  RecordType(Class<?> type, String noun) {
    this.noun = noun;
    RecordComponent[] components = type.getRecordComponents();
    Class<?>[] parameters = new Class<?>[components.length];
    for (int i = 0; i < components.length; i++) {
      parameters[i] = components[i].getType();
      slots.add(new Slot(components[i]));
      indexes.put(slots.get(i).name, i);
    }
    Ignores ignores = type.getAnnotation(Ignores.class);
    ignored = ignores == null ? List.of() : List.of(ignores.value());
    try {
      constructor = type.getDeclaredConstructor(parameters);
    } catch (NoSuchMethodException e) {
      throw new IllegalArgumentException(type + " has no canonical constructor", e);
    }
    constructor.setAccessible(true);
  }

  List<Slot> slots() {
    return slots;
  }

  List<String> ignored() {
    return ignored;
  }

  @Override
  public List<KindReference.Field> fields() {
    return slots.stream().map(Slot::reference).toList();
  }

  @Override
  public @Nullable Object read(Value value, String field, Reading reading) {
    if (!(value instanceof Value.Mapping map)) {
      return reading.mismatch(value, field, describe());
    }
    @Nullable Object[] arguments = new Object[slots.size()];
    boolean[] given = new boolean[slots.size()];
    for (Value.Entry entry : map.entries()) {
      Integer index = indexes.get(entry.key());
      if (index != null) {
        given[index] = true;
        arguments[index] = slots.get(index).read(entry.value(), reading);
      } else if (!ignored.contains(entry.key())) {
        reportUnknown(entry, field, reading);
      }
    }
    boolean whole = true;
    for (int i = 0; i < arguments.length; i++) {
      if (!given[i]) {
        arguments[i] = unset(slots.get(i), map, reading);
      }
      whole &= arguments[i] != null;
    }
    return whole ? construct(arguments, map, reading) : null;
  }

  private void reportUnknown(Value.Entry entry, String field, Reading reading) {
    String where = field.isEmpty() ? "" : " in " + field;
    String hint = Spelling.hint(entry.key(), indexes.keySet());
    reading.report(entry.place(), " has no " + noun + " \"" + entry.key() + "\"" + where + hint);
    Spelling.nearest(entry.key(), indexes.keySet()).ifPresent(reading::doubt);
  }

  private @Nullable Object unset(Slot slot, Value.Mapping map, Reading reading) {
    if (!slot.required()) {
      return slot.unset(map.place(), reading);
    }
    if (!reading.incomplete() && !reading.doubts(slot.name)) {
      reading.report(map.place(), " needs the " + noun + " \"" + slot.name + "\"");
    }
    return null;
  }

  private @Nullable Object construct(@Nullable Object[] arguments, Value map, Reading reading) {
    try {
      return constructor.newInstance(arguments);
    } catch (InvocationTargetException e) {
      reading.report(map.place(), ": " + causeOf(e));
      return null;
    } catch (ReflectiveOperationException e) {
      throw new IllegalArgumentException("cannot call " + constructor, e);
    }
  }

  static String causeOf(InvocationTargetException e) {
    Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
    return cause instanceof IllegalArgumentException && cause.getMessage() != null
        ? cause.getMessage()
        : cause.toString();
  }

  @Override
  public String describe() {
    return "a map of " + String.join(", ", indexes.keySet());
  }

  @Override
  public Map<String, Object> schema() {
    Map<String, Object> properties = new LinkedHashMap<>();
    fields().forEach(field -> properties.put(field.name(), field.schema()));
    return Map.of("type", "object", "properties", properties, "additionalProperties", false);
  }
}
