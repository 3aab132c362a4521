package dev.tend.service.template.runtime;

import dev.tend.api.graph.InvalidGraphException;

/** Ends a rendering. Its message quotes no value, so it is safe to show. */
public sealed class TemplateException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public TemplateException(String message) {
    super(message, null, false, false);
  }

  /**
   * A name, key or item does not exist. {@code default} and {@code is defined} excuse that, so it
   * is also passed around as a value, and thrown when something else reads it.
   */
  public static final class Undefined extends TemplateException {
    private static final long serialVersionUID = 1L;

    public Undefined(String message) {
      super(message);
    }
  }

  /** A variable that the template reads has problems of its own, which are reported instead. */
  public static final class FaultyVariable extends TemplateException {
    private static final long serialVersionUID = 1L;

    private final InvalidGraphException problems;

    public FaultyVariable(InvalidGraphException problems) {
      super("a variable is faulty");
      this.problems = problems;
    }

    public InvalidGraphException problems() {
      return problems;
    }
  }
}
