package dev.tend.resource.file;

import java.io.IOException;

/** An obstacle that an earlier resource may clear, so that under noop it is not a failure. */
final class NotYet extends IOException {
  private static final long serialVersionUID = 1L;

  NotYet(String reason) {
    super(reason);
  }

  String reason() {
    return String.valueOf(getMessage());
  }
}
