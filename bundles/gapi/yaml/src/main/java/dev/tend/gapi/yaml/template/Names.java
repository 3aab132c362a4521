package dev.tend.gapi.yaml.template;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Spelling;
import dev.tend.gapi.yaml.syntax.YamlNode;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** All that a template can read. */
public interface Names {
  /** The value of a name, with its tags worked out, or null if it is undefined. */
  @Nullable YamlNode get(String name) throws InvalidGraphException;

  Set<String> all();

  /** The cause and the cure, for a name that is undefined. */
  default String explainMissing(String name) {
    if (name.equals("item")) {
      return "\"item\" is undefined: only a resource with \"each\" has one";
    }
    return "\""
        + name
        + "\" is undefined"
        + (Spelling.nearest(name, all()).isPresent()
            ? Spelling.hint(name, all())
            : "; declare it under vars, or pass it with --var");
  }
}
