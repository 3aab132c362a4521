package dev.tend.service.template.runtime;

import dev.tend.api.graph.InvalidGraphException;
import java.util.function.Supplier;

/** Ends a rendering. Its message quotes no value, so it is safe to show. */
@SuppressWarnings("serial")
public sealed class TemplateException extends RuntimeException {
  private boolean misspelling;

  public TemplateException(String message) {
    super(message, null, false, false);
  }

  /** A variable or file that the template reads has problems of its own, which are reported. */
  public TemplateException(InvalidGraphException cause) {
    super("a variable is faulty", cause, false, false);
  }

  /** Marks a failure for a name that does not exist, which no secret's text could cure. */
  public static <T extends TemplateException> T misspelling(T failure) {
    ((TemplateException) failure).misspelling = true;
    return failure;
  }

  public boolean isMisspelling() {
    return misspelling;
  }

  /**
   * A name, key or item does not exist. {@code default} and {@code is defined} excuse that, so it
   * is also passed around as a value, and thrown when something else reads it.
   */
  public static final class Undefined extends TemplateException {
    private final Supplier<String> message;

    public Undefined(String message) {
      this(() -> message);
    }

    /** Most are excused, so the search for a similar name is put off until one is reported. */
    public Undefined(Supplier<String> message) {
      super("");
      this.message = message;
    }

    /** One of Ansible's variables is a template that needs something undefined. */
    public Undefined(InvalidGraphException cause) {
      super(cause);
      this.message = cause::getMessage;
    }

    @Override
    public String getMessage() {
      return message.get();
    }
  }

  /** An operation looked into a {@link MarkedValue}, and is to be repeated on its content. */
  static final class MarkedValueRead extends TemplateException {
    MarkedValueRead() {
      super("a secret cannot be used in this way");
    }
  }
}
