package dev.tend.service.template.runtime;

import org.jspecify.annotations.Nullable;

/** A value with attributes that is no map, such as {@code loop} or an imported template. */
public interface TemplateObject {
  /** The value of an attribute, or null if there is none. */
  @Nullable Object attribute(String name);

  /** Whether its {@code toString} is text for a template's output. */
  default boolean isPrintable() {
    return false;
  }
}
