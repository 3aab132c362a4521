package dev.tend.service.template.interpreter;

import dev.tend.service.template.runtime.TemplateException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The names that a template has set at its top, in one iteration of a loop, or in a macro's call.
 */
final class LocalScope {
  private final Map<String, Object> values = new HashMap<>();
  private final @Nullable LocalScope outer;

  LocalScope(@Nullable LocalScope outer) {
    this.outer = outer;
  }

  void put(String name, Object value) {
    values.put(name, value);
  }

  /** Gives one name the value, or each of several names one of its items. */
  void assign(String names, Object value) {
    if (names.indexOf(',') < 0) {
      put(names, value);
      return;
    }
    String[] each = names.split(",", -1);
    if (!(value instanceof List<?> parts) || parts.size() != each.length) {
      throw new TemplateException(
          "these names need a list of " + each.length + "; to loop over a map, add .items()");
    }
    for (int i = 0; i < each.length; i++) {
      put(each[i].strip(), parts.get(i));
    }
  }

  @Nullable Object get(String name) {
    Object value = values.get(name);
    return value != null || outer == null ? value : outer.get(name);
  }
}
