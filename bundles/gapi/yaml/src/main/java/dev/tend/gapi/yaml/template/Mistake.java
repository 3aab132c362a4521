package dev.tend.gapi.yaml.template;

import dev.tend.api.graph.InvalidGraphException;

/**
 * Ends a rendering. Its message is Tend's own and quotes no value, so it is safe to show, which the
 * library's messages are not.
 */
sealed class Mistake extends RuntimeException {
  private static final long serialVersionUID = 1L;

  Mistake(String message) {
    super(message, null, false, false);
  }

  /** The one mistake that {@code default} and {@code is defined} excuse. */
  static final class Undefined extends Mistake {
    private static final long serialVersionUID = 1L;

    Undefined(String message) {
      super(message);
    }
  }

  /** A variable that the template reads could not be worked out, and has its own problems. */
  static final class InVariable extends Mistake {
    private static final long serialVersionUID = 1L;

    final InvalidGraphException problems;

    InVariable(InvalidGraphException problems) {
      super("a variable is faulty");
      this.problems = problems;
    }
  }
}
