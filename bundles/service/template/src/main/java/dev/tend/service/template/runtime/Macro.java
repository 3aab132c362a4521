package dev.tend.service.template.runtime;

/** The value that {@code {% macro %}} gives its name. */
public interface Macro {
  String call(Invocation invocation);
}
