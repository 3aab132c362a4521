package dev.tend.service.template.runtime;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A number or flag such as {@code 0644}, {@code 1.10} or {@code no}: it prints as it was typed. */
public record TypedScalar(String text, Object meaning) {
  private static final Pattern MAY_BE_OCTAL = Pattern.compile("[-+]?0[0_]*[1-7]_*[0-7][0-7_]*");
  private static final Pattern WITH_BASE = Pattern.compile("[-+]?0[xb].+");
  private static final Pattern YAML_DECIMAL = Pattern.compile("[^eE]*|.*\\..*[eE][-+].*");

  /**
   * The value of an unquoted scalar: text, a number, a flag, or one of these if it would otherwise
   * print differently. Ansible's dialect compares strictly, so there it is always one of these,
   * which still equals its text.
   */
  public static Object of(String text) {
    Boolean truth = truthOf(text);
    Object meaning = truth == null ? number(text) : truth;
    if (meaning == null) {
      return text;
    }
    return !Dialect.isAnsible() && Conversions.print(meaning).equals(text)
        ? meaning
        : new TypedScalar(text, meaning);
  }

  /** The flag that a word spells in YAML 1.1, or null. */
  public static @Nullable Boolean truthOf(String text) {
    return switch (text) {
      case "true", "True", "TRUE", "yes", "Yes", "YES", "on", "On", "ON" -> true;
      case "false", "False", "FALSE", "no", "No", "NO", "off", "Off", "OFF" -> false;
      default -> null;
    };
  }

  /** Reads YAML 1.1's numbers, but not those in base 60: {@code 22:22} is more often two ports. */
  private static @Nullable Number number(String text) {
    if (text.isEmpty() || "0123456789+-.".indexOf(text.charAt(0)) < 0) {
      return null;
    } else if (WITH_BASE.matcher(text).matches()) {
      return PythonNumbers.parse(text, text.contains("0x") ? 16 : 2);
    }
    // In YAML 1.1, an exponent needs a point before it and a sign, so 1234e56 stays a commit's id.
    return YAML_DECIMAL.matcher(text).matches() ? PythonNumbers.parse(text) : null;
  }

  /** Whether it has another value in octal, which is how Ansible reads it, than in decimal. */
  boolean mayBeOctal() {
    return MAY_BE_OCTAL.matcher(text).matches();
  }

  public static Object meaningOf(Object value) {
    MarkedValue.requireReadable(value);
    return value instanceof TypedScalar typed ? typed.meaning : value;
  }

  @Override
  public String toString() {
    return text;
  }
}
