package dev.tend.service.template.filter;

import dev.tend.service.template.runtime.Conversions;
import dev.tend.service.template.runtime.Invocation;
import dev.tend.service.template.runtime.Subscripts;
import dev.tend.service.template.runtime.TemplateException;
import org.jspecify.annotations.Nullable;

/** Follows the argument {@code attribute} of a filter, such as {@code "address.0"}, in an item. */
final class ItemAttributes {
  private ItemAttributes() {}

  /** Without a path, the item itself. An attribute that it lacks is an error, as in Ansible. */
  static Object get(Invocation call, Object item, @Nullable Object path) {
    Object value = item;
    if (path != null) {
      for (String key : Conversions.toText(path).split("\\.", -1)) {
        value = Subscripts.get(value, key, "an item of the list", !call.state().hasReadSecret());
      }
    }
    return value;
  }

  /** Gives the fallback for a missing attribute, or without one, the undefined value. */
  static Object getOr(
      Invocation call, Object item, @Nullable Object path, @Nullable Object fallback) {
    try {
      return get(call, item, path);
    } catch (TemplateException.Undefined undefined) {
      return fallback == null ? undefined : fallback;
    }
  }
}
