package dev.tend.api;

import java.io.IOException;

/** An expected way to fail. The operator sees its message, the cause and the cure, and no trace. */
public final class Failure extends IOException {
  private static final long serialVersionUID = 1L;

  private final String detail;
  private final boolean untouched;
  private final boolean checkAgain;

  /** A failure with a one-line message. */
  public Failure(String message) {
    this(message, "");
  }

  /**
   * A failure with supporting text, such as a command's output. The detail is withheld when the
   * resource holds a secret, because it may have been made from it.
   */
  public Failure(String message, String detail) {
    this(message, detail, false, false);
  }

  private Failure(String message, String detail, boolean untouched, boolean checkAgain) {
    super(message);
    this.detail = detail;
    this.untouched = untouched;
    this.checkAgain = checkAgain;
  }

  /**
   * The same failure, promising that the action changed nothing. Without that promise, a failed
   * action still owes its refreshes: it may have done half of its work.
   */
  public Failure untouched() {
    return new Failure(message(), detail, true, checkAgain);
  }

  /**
   * The same failure, for an action that stops because what its check found no longer holds. The
   * resource does not fail: it is checked again at once, with the same cause. The message is shown
   * only if that happens ten times in a row with nothing changed.
   */
  public Failure checkAgain() {
    return new Failure(message(), detail, untouched, true);
  }

  public boolean asksToCheckAgain() {
    return checkAgain;
  }

  public boolean isUntouched() {
    return untouched;
  }

  public String message() {
    return String.valueOf(getMessage());
  }

  public String detail() {
    return detail;
  }
}
