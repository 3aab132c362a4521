package dev.tend.service.template.runtime;

/**
 * Jinja's {@code none}.
 *
 * @param equalsEmptyText true for {@code --var NAME=}, which may mean none or empty text
 * @param undecided true for a blank variable in a condition, where it must not pass for false
 */
public record NoneValue(boolean equalsEmptyText, boolean undecided) {
  public static final NoneValue NONE = new NoneValue(false, false);
}
