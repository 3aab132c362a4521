package dev.tend.service.template.runtime;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads and writes numbers as Python does. */
public final class PythonNumbers {
  private static final String DIGITS = "[0-9][0-9_]{0,99}";
  private static final Pattern WHOLE = Pattern.compile("[-+]?" + DIGITS);
  private static final Pattern FRACTION =
      Pattern.compile("[-+]?(%1$s(\\.(%1$s)?)?|\\.%1$s)([eE][-+]?[0-9]{1,3})?".formatted(DIGITS));
  private static final Pattern ANY_NOTATION =
      Pattern.compile("(?i)[-+]?(0[xob][0-9a-f_]+|[0-9_]+(:[0-9]+){1,3}|\\.inf|\\.nan)");

  private PythonNumbers() {}

  /** Reads decimal text as a Long, a Double, or if it is too large for a Long, a BigInteger. */
  public static @Nullable Number parse(String text) {
    if (WHOLE.matcher(text).matches()) {
      return parse(text, 10);
    }
    return FRACTION.matcher(text).matches() ? Double.valueOf(text.replace("_", "")) : null;
  }

  /** Reads a whole number, which may have the prefix of its base. */
  public static @Nullable Number parse(String text, int base) {
    String digits = text.replace("_", "").toLowerCase(Locale.ROOT);
    if (base == 16 || base == 8 || base == 2) {
      digits = digits.replaceFirst("^([-+]?)0" + (base == 16 ? 'x' : base == 8 ? 'o' : 'b'), "$1");
    }
    try {
      return digits.length() > 200 ? null : narrow(new BigInteger(digits, base));
    } catch (NumberFormatException otherText) {
      return null;
    }
  }

  /** A Long, unless the number is too large for one. */
  public static Number narrow(BigInteger whole) {
    return whole.bitLength() >= Long.SIZE ? whole : (Number) whole.longValue();
  }

  /** Whether YAML or Python would read the text as a number, in any of their notations. */
  static boolean looksLikeNumber(String text) {
    return parse(text) != null || ANY_NOTATION.matcher(text).matches();
  }

  /** Cuts a fraction off. */
  static long truncate(Number number) {
    if (number instanceof Double fraction && !(Math.abs(fraction) < 0x1p63)) {
      throw new TemplateException("this number is too large to calculate with");
    }
    return number.longValue();
  }

  static String print(double number) {
    if (!Double.isFinite(number)) {
      return Double.isNaN(number) ? "nan" : number < 0 ? "-inf" : "inf";
    } else if (number == 0) {
      return Double.toString(number);
    }
    BigDecimal shortest = BigDecimal.valueOf(number).stripTrailingZeros();
    int exponent = exponentOf(shortest);
    if (exponent < -4 || exponent >= 16) {
      return shortest.movePointLeft(exponent).stripTrailingZeros().toPlainString()
          + exponentSuffix(exponent);
    }
    return shortest.setScale(Math.max(1, shortest.scale())).toPlainString();
  }

  /** The power of ten of the first digit. */
  static int exponentOf(BigDecimal number) {
    return number.signum() == 0 ? 0 : number.precision() - number.scale() - 1;
  }

  static String exponentSuffix(int exponent) {
    return String.format(Locale.ROOT, "e%+03d", exponent);
  }
}
