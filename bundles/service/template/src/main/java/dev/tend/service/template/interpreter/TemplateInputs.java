package dev.tend.service.template.interpreter;

import dev.tend.api.graph.Place;
import org.jspecify.annotations.Nullable;

/** What a template can read from outside. A fault is thrown as a {@code TemplateException}. */
public interface TemplateInputs {
  /** A file that has been found, with LF at the ends of its lines. */
  record File(Place place, String text) {}

  /** The value of a variable, or null if there is none. */
  @Nullable Object variable(String name);

  String explainUndefined(String name);

  /** The file of that name, or null. The subfolder is "templates" or "files". */
  @Nullable File file(String name, String subfolder);
}
