package dev.tend.service.template.runtime;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Locale;

/** The digits of a number in Python's formats. Java's own differ in signs and in rounding. */
final class NumberFormatter {
  private NumberFormatter() {}

  /** Without the sign. The type is one of d, b, o, x and X. */
  static String whole(BigInteger number, char type) {
    int base = type == 'd' ? 10 : type == 'b' ? 2 : type == 'o' ? 8 : 16;
    String digits = number.abs().toString(base);
    return type == 'X' ? digits.toUpperCase(Locale.ROOT) : digits;
  }

  /**
   * Without the sign. The type is e, f or g, in either case.
   *
   * @param alternate whether the point, and under g the zeros at the end, are always kept
   */
  static String fraction(double number, char type, int precision, boolean alternate) {
    String digits =
        Double.isFinite(number)
            ? finite(
                new BigDecimal(number).abs(), Character.toLowerCase(type), precision, alternate)
            : PythonNumbers.print(Math.abs(number));
    return Character.isUpperCase(type) ? digits.toUpperCase(Locale.ROOT) : digits;
  }

  private static String finite(BigDecimal exact, char type, int precision, boolean alternate) {
    if (type == 'f') {
      return plain(exact.setScale(precision, RoundingMode.HALF_EVEN), alternate);
    }
    int significant = type == 'e' ? precision + 1 : Math.max(1, precision);
    BigDecimal rounded = exact.round(new MathContext(significant, RoundingMode.HALF_EVEN));
    int exponent = PythonNumbers.exponentOf(rounded);
    boolean scientific = type == 'e' || exponent < -4 || exponent >= significant;
    BigDecimal shown =
        scientific
            ? rounded.movePointLeft(exponent).setScale(significant - 1)
            : rounded.setScale(significant - 1 - exponent);
    return plain(type == 'g' && !alternate ? shown.stripTrailingZeros() : shown, alternate)
        + (scientific ? PythonNumbers.exponentSuffix(exponent) : "");
  }

  private static String plain(BigDecimal number, boolean needsPoint) {
    String digits = number.toPlainString();
    return needsPoint && !digits.contains(".") ? digits + "." : digits;
  }

  /** What stands before a number, given the flags of its format. */
  static String sign(boolean negative, String flags) {
    return negative ? "-" : flags.contains("+") ? "+" : flags.contains(" ") ? " " : "";
  }

  /** Python also shows the sign of -0.0. */
  static boolean isNegative(double number) {
    return number < 0 || (Dialect.isAnsible() && 1 / number < 0);
  }

  static String withZeros(String digits, int width) {
    return "0".repeat(Math.max(0, width - digits.length())) + digits;
  }
}
