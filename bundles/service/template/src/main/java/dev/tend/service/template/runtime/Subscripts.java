package dev.tend.service.template.runtime;

import dev.tend.api.graph.Spelling;
import dev.tend.service.template.runtime.TemplateCollections.AppendableList;
import dev.tend.service.template.runtime.TemplateCollections.LazyMap;
import java.util.List;
import java.util.Map;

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
    if (container instanceof Map<?, ?> map) {
      Object value = map.get(key);
      if (value != null) {
        return value;
      }
    } else if (PythonNumbers.parse(key) instanceof Long index) {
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
    throw new TemplateException.Undefined(
        owner + (showKey ? " has no \"" + key + "\"" + hint(container, key) : " has no such part"));
  }

  /** Only a variable's keys are suggested: those of a map that the template made may be secrets. */
  private static String hint(Object container, String key) {
    if (container instanceof LazyMap variable) {
      return Spelling.hint(key, variable.keySet());
    }
    return container instanceof Map ? "" : ": it is " + Conversions.describeType(container);
  }

  /** A range of a list or text. A bound that is none stands for that end. */
  public static Object slice(Object container, Object start, Object end, RenderState state) {
    int length =
        container instanceof List<?> list
            ? list.size()
            : PythonText.length(Conversions.toText(container));
    int from = position(start, length, 0);
    int to = Math.max(from, position(end, length, length));
    state.countSteps(1L + length / 1000);
    return container instanceof List<?> list
        ? new AppendableList(list.subList(from, to))
        : PythonText.slice(Conversions.toText(container), from, to);
  }

  private static int position(Object bound, int length, int fallback) {
    long index = bound instanceof NoneValue ? fallback : Conversions.toLong(bound);
    return Math.clamp(index < 0 ? index + length : index, 0, length);
  }
}
