package dev.tend.gapi.yaml;

import java.util.Map;

/**
 * A template that Tend and Ansible both render.
 *
 * @param files what it includes, imports or extends, by name
 */
record TemplateCase(String name, String source, Map<String, String> files, Kind kind) {
  enum Kind {
    /** Its variables are given with {@code !ansible}. */
    PYTHON_RULES,
    /** Its variables are the graph's own. */
    GRAPH_RULES,
    /** As {@link #PYTHON_RULES}, but it prints a variable whose value is the generated template. */
    IN_VARIABLE,
    /** As {@link #PYTHON_RULES}, but one operand is of a type that was chosen blindly. */
    ANY_OPERAND
  }

  /** The template, followed by its files. */
  String allText() {
    return source + String.join("\n", files.values());
  }
}
