package dev.tend.resource.file.entry;

import java.io.IOException;

/** An obstacle that an earlier resource may clear, so that under noop it is not a failure. */
public final class PreconditionException extends IOException {
  private static final long serialVersionUID = 1L;

  public PreconditionException(String reason) {
    super(reason);
  }

  public String reason() {
    return String.valueOf(getMessage());
  }
}
