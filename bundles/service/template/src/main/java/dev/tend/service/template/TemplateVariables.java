package dev.tend.service.template;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import java.util.Optional;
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

  /**
   * Whether the template was written for Ansible, and so computes as Python does. That must depend
   * only on where the template is written, so that it means the same on every host.
   */
  default boolean followsPythonRules() {
    return false;
  }

  /** The message for a template that needs an undefined name: the cause, and the cure. */
  default String explainUndefined(String name) {
    return "\"" + name + "\" is undefined";
  }

  /**
   * Finds and reads a file that a template names. By default there are none.
   *
   * @param name it may be made from a secret, so no message should quote it
   * @param subfolder where a role keeps such files: "templates", or "files" for a file's lookup
   * @param from the line that names it
   * @throws InvalidGraphException if the name is not allowed, or the file cannot be read
   */
  default Optional<TemplateFile> findFile(String name, String subfolder, Place from)
      throws InvalidGraphException {
    return Optional.empty();
  }
}
