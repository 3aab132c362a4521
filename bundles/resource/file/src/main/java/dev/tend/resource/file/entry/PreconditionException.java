package dev.tend.resource.file.entry;

import java.io.IOException;

/**
 * Something is missing or in the way. An earlier resource may mend that, so a check reports it as
 * unknown and not as a failure.
 */
public final class PreconditionException extends IOException {
  private static final long serialVersionUID = 1L;

  public PreconditionException(String reason) {
    super(reason);
  }

  public String reason() {
    return String.valueOf(getMessage());
  }
}
