package dev.tend.service.template.runtime;

import dev.tend.api.gapi.Keyring;
import dev.tend.api.graph.Spelling;
import dev.tend.service.template.runtime.TemplateCollections.LazyList;
import dev.tend.service.template.runtime.TemplateCollections.LazyMap;
import dev.tend.service.template.runtime.TemplateCollections.Tuple;
import dev.tend.service.template.runtime.TemplateCollections.WrittenList;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Picks a part of a map, list or text. Negative positions count from the end, as in Python. */
public final class Subscripts {
  private Subscripts() {}

  /**
   * The value of one key or position.
   *
   * @param owner what a message calls the container
   * @param showKey false if the key may have been made from a secret
   */
  public static Object get(Object container, String key, String owner, boolean showKey) {
    Object value = find(container, key);
    if (value == null) {
      var missing =
          new TemplateException.Undefined(() ->
              showKey
                  ? owner + " has no \"" + key + "\"" + hint(container, key)
                  : owner + " has no such part");
      throw container instanceof LazyMap && !key.contains(Keyring.STAND_IN)
          ? TemplateException.misspelling(missing)
          : missing;
    } else if (value instanceof TemplateException.Undefined undefined) {
      throw undefined;
    }
    return value;
  }

  /** What a message calls a container's part. It leaves out a key that may come from a secret. */
  public static String describePart(String owner, Object key, RenderState state) {
    return key instanceof String text && !state.hasReadSecret()
        ? owner + "[\"" + text + "\"]"
        : owner + "[...]";
  }

  /** The text of a key. To Ansible, a flag finds a map's key that spells it in any way. */
  public static String keyText(Object container, Object key) {
    String text = Conversions.toText(key);
    if (container instanceof Map<?, ?> map
        && Dialect.isAnsible()
        && TypedScalar.meaningOf(key) instanceof Boolean flag
        && !map.containsKey(text)) {
      return map.keySet().stream()
          .map(Object::toString)
          .filter(it -> flag.equals(TypedScalar.truthOf(it)))
          .findFirst()
          .orElse(text);
    }
    return text;
  }

  private static @Nullable Object find(Object container, String key) {
    MarkedValue.requireReadable(container);
    if (container instanceof Map<?, ?> map) {
      return map.get(key);
    }
    Object attribute = container instanceof TemplateObject object ? object.attribute(key) : null;
    if (attribute == null && PythonNumbers.parse(key) instanceof Long index) {
      if (container instanceof List<?> list && -list.size() <= index && index < list.size()) {
        return list.get(Math.floorMod(index, list.size()));
      } else if (container instanceof String text) {
        int length = PythonText.length(text);
        if (-length <= index && index < length) {
          int at = Math.floorMod(index, length);
          return PythonText.slice(text, at, at + 1);
        }
      }
    }
    return attribute;
  }

  /** Only a variable's keys are suggested: those of a map that the template made may be secrets. */
  private static String hint(Object container, String key) {
    if (container instanceof LazyMap variable) {
      return Spelling.hint(key, variable.declaredKeys());
    } else if (container instanceof LazyList variable && variable.isEmpty()) {
      return ": it is an empty list";
    }
    return container instanceof Map || container instanceof TemplateObject
        ? ""
        : ": it is " + Conversions.describeType(container);
  }

  /** A range of a list or text. A bound that is none stands for that end. */
  public static Object slice(
      Object container, Object start, Object end, Object step, RenderState state) {
    long stride = step instanceof NoneValue ? 1 : Conversions.toLong(step);
    if (stride == 0) {
      throw new TemplateException("the step of a slice cannot be 0");
    } else if (container instanceof List<?> list) {
      List<Object> items = new ArrayList<>();
      for (int position : positions(list.size(), start, end, stride, state)) {
        items.add(list.get(position));
      }
      return list instanceof Tuple && Dialect.isAnsible()
          ? new Tuple(items)
          : new WrittenList(items);
    }
    int[] characters = Conversions.toStrictText(container).codePoints().toArray();
    StringBuilder text = new StringBuilder();
    for (int position : positions(characters.length, start, end, stride, state)) {
      text.appendCodePoint(characters[position]);
    }
    return text.toString();
  }

  private static int[] positions(
      int length, Object start, Object end, long stride, RenderState state) {
    int lowest = stride > 0 ? 0 : -1;
    int highest = length + lowest;
    int from = bound(start, length, lowest, stride > 0 ? lowest : highest);
    int to = bound(end, length, lowest, stride > 0 ? highest : lowest);
    state.countSteps(1L + length / 1000);
    int[] positions = new int[(int) Math.max(0, Math.ceilDiv(to - (long) from, stride))];
    for (int i = 0; i < positions.length; i++) {
      positions[i] = (int) (from + i * stride);
    }
    return positions;
  }

  private static int bound(Object given, int length, int lowest, int fallback) {
    if (given instanceof NoneValue) {
      return fallback;
    }
    long index = Conversions.toLong(given);
    return Math.clamp(index < 0 ? index + length : index, lowest, length + lowest);
  }
}
