package dev.tend.service.template.runtime;

import dev.tend.api.graph.InvalidGraphException;

/** Ends a rendering. Its message quotes no value, so it is safe to show. */
@SuppressWarnings("serial")
public sealed class TemplateException extends RuntimeException {
  public TemplateException(String message) {
    super(message, null, false, false);
  }

  /** A variable that the template reads has problems of its own, which are reported instead. */
  public TemplateException(InvalidGraphException cause) {
    super("a variable is faulty", cause, false, false);
  }

  /**
   * A name, key or item does not exist. {@code default} and {@code is defined} excuse that, so it
   * is also passed around as a value, and thrown when something else reads it.
   */
  public static final class Undefined extends TemplateException {
    public Undefined(String message) {
      super(message);
    }
  }
}
