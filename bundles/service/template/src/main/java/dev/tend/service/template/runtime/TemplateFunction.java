package dev.tend.service.template.runtime;

import java.util.List;

/** A value that a template can call, such as a macro. */
public interface TemplateFunction {
  /** An argument may be an {@link Invocation.NamedArgument}, or undefined. */
  Object call(List<Object> arguments);
}
