package dev.tend.service.template.runtime;

import java.math.BigInteger;
import java.util.regex.Pattern;

/** The types that YAML 1.1 gives unquoted scalars, which is how Ansible reads its variables. */
public final class Yaml11Scalars {
  private static final int MAX_NUMBER_LENGTH = 200;
  private static final Pattern WHOLE =
      Pattern.compile("0b_*[01][01_]*|0x_*\\p{XDigit}[\\p{XDigit}_]*|0[0-7_]*|[1-9][0-9_]*");
  private static final Pattern FRACTION =
      Pattern.compile("([-+]?[0-9][0-9_]*\\.[0-9_]*|\\.[0-9][0-9_]*)([eE][-+][0-9]+)?");
  private static final Pattern BASE_60 =
      Pattern.compile("[1-9][0-9_]*(:[0-5]?[0-9])+|[0-9][0-9_]*(:[0-5]?[0-9])+\\.[0-9_]*");

  private Yaml11Scalars() {}

  /** A flag, a number, or else the text itself. A date stays text, and prints the same. */
  public static Object valueOf(String text) {
    Boolean truth = TypedScalar.truthOf(text);
    if (truth != null) {
      return truth;
    } else if (text.isEmpty()
        || text.length() > MAX_NUMBER_LENGTH
        || "0123456789+-.".indexOf(text.charAt(0)) < 0) {
      return text;
    }
    boolean negative = text.startsWith("-");
    String unsigned = negative || text.startsWith("+") ? text.substring(1) : text;
    String digits = unsigned.replace("_", "");
    if (WHOLE.matcher(unsigned).matches()) {
      BigInteger whole = whole(digits);
      return PythonNumbers.narrow(negative ? whole.negate() : whole);
    } else if (FRACTION.matcher(text).matches()) {
      return Double.valueOf(text.replace("_", ""));
    } else if (BASE_60.matcher(unsigned).matches()) {
      return Arithmetic.calculate("*", inBase60(digits), negative ? -1L : 1L);
    } else if (unsigned.matches("\\.(inf|Inf|INF)")) {
      return negative ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
    }
    return text.matches("\\.(nan|NaN|NAN)") ? (Object) Double.NaN : text;
  }

  /** How a flag or number is written so that YAML 1.1 reads it back. */
  public static String spell(Object value) {
    String text = Conversions.print(value);
    if (!(value instanceof Double fraction) || text.contains(".")) {
      return text;
    }
    return Double.isFinite(fraction)
        ? text.replace("e", ".0e")
        : text.replace("inf", ".inf").replace("nan", ".nan");
  }

  private static BigInteger whole(String digits) {
    if (digits.startsWith("0x") || digits.startsWith("0b")) {
      return new BigInteger(digits.substring(2), digits.charAt(1) == 'x' ? 16 : 2);
    }
    return new BigInteger(digits, digits.startsWith("0") ? 8 : 10);
  }

  private static Number inBase60(String digits) {
    Number sum = 0L;
    for (String part : digits.split(":", -1)) {
      Number place = part.contains(".") ? (Number) Double.valueOf(part) : new BigInteger(part);
      sum = Arithmetic.calculate("+", Arithmetic.calculate("*", sum, 60L), place);
    }
    return sum;
  }
}
