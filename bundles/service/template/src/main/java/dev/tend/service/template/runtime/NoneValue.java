package dev.tend.service.template.runtime;

/**
 * Jinja's {@code none}.
 *
 * @param equalsEmptyText true for {@code --var NAME=}, which may mean none or empty text
 * @param undecided true for a blank variable in a condition, where it must not pass for false
 * @param fromGraph true for a graph's own variable, which is never taken for the text "None"
 */
public record NoneValue(boolean equalsEmptyText, boolean undecided, boolean fromGraph) {
  public static final NoneValue NONE = new NoneValue(false, false, false);

  /** What a method such as {@code append} gives. Printing it leaves no gap in the output. */
  public static final NoneValue NO_RESULT = new NoneValue(false, false, false);
}
