package dev.tend.kit.json;

import dev.tend.api.graph.Place;

/** JSON cannot be read. The message never quotes the text, because that may hold a secret. */
public final class MalformedJsonException extends Exception {
  private static final long serialVersionUID = 1L;

  /** What is wrong, for callers that word their own message. More constants may be added. */
  public enum Reason {
    /** There is nothing but white space. */
    EMPTY,
    /** The text ends inside a string, an array or an object. */
    TRUNCATED,
    MISSING_COMMA,
    /** A string has an unknown escape, or a line break that is not escaped. */
    BAD_ESCAPE,
    /** A second value follows the first. */
    TRAILING_VALUE,
    TOO_DEEP,
    /** A number has more than 1,000 digits, or a key more than 50,000 characters. */
    HUGE_TOKEN,
    NOT_UNICODE,
    /** There is a null where a {@link dev.tend.api.graph.Value} is to be read. */
    NULL_VALUE,
    /** An object has a key twice where a {@link dev.tend.api.graph.Value} is to be read. */
    DUPLICATE_KEY,
    OTHER_SYNTAX
  }

  private final Reason reason;
  private final transient Place place;

  MalformedJsonException(Reason reason, Place place) {
    super("it is not valid JSON at line " + place.line() + ", column " + place.column());
    this.reason = reason;
    this.place = place;
  }

  public Reason reason() {
    return reason;
  }

  /** The line and column of the mistake. */
  public Place place() {
    return place;
  }
}
