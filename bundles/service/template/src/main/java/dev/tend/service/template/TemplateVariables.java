package dev.tend.service.template;

import dev.tend.api.graph.InvalidGraphException;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ConsumerType;

/** All that a template can read. It is asked only for the names that a rendering reaches. */
@ConsumerType
public interface TemplateVariables {
  /**
   * The value of a name, or null if it is undefined. Asked again during one call of the engine, it
   * must give the same.
   *
   * @throws InvalidGraphException if the variable is faulty; the engine passes that on unchanged
   */
  @Nullable TemplateValue get(String name) throws InvalidGraphException;

  /** The message for a template that needs an undefined name: the cause, and the cure. */
  default String explainUndefined(String name) {
    return "\"" + name + "\" is undefined";
  }
}
