package dev.tend.service.template.runtime;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The filter {@code format}. Java's formats differ from Python's in signs and rounding. */
final class FormatFilter {
  private static final Pattern FIELD =
      Pattern.compile("%([-+ 0#]*)(\\d{0,4})(?:\\.(\\d{1,4}))?(.?)");

  private FormatFilter() {}

  static Object apply(Invocation call) {
    Matcher field = FIELD.matcher(call.text());
    StringBuilder text = new StringBuilder();
    int copied = 0;
    while (field.find()) {
      text.append(call.text(), copied, field.start());
      SizeLimits.append(
          text, field.group().equals("%%") ? "%" : convert(field, call.required("value")));
      copied = field.end();
    }
    return text + call.text().substring(copied);
  }

  private static String convert(Matcher field, Object value) {
    String flags = field.group(1);
    int width = field.group(2).isEmpty() ? 0 : Integer.parseInt(field.group(2));
    int precision = field.group(3) == null ? -1 : Integer.parseInt(field.group(3));
    String conversion = field.group(4);
    if (conversion.equals("s")) {
      String text = Conversions.print(value);
      boolean cut = precision >= 0 && precision < PythonText.length(text);
      return padded(cut ? PythonText.slice(text, 0, precision) : text, flags, width);
    } else if (!conversion.matches("[doxXfe]")) {
      throw new TemplateException("format knows the conversions s, d, o, x, f and e");
    }
    Number number = conversion.equals("o") ? mode(value) : Conversions.toNumber(value);
    boolean fraction = conversion.matches("[fe]");
    boolean negative = fraction ? number.doubleValue() < 0 : PythonNumbers.truncate(number) < 0;
    String prefix =
        (negative ? "-" : flags.contains("+") ? "+" : flags.contains(" ") ? " " : "")
            + (flags.contains("#") && conversion.matches("[oxX]") ? "0" + conversion : "");
    String digits =
        fraction
            ? fraction(number.doubleValue(), conversion, precision < 0 ? 6 : precision)
            : withZeros(whole(number.longValue(), conversion), precision);
    boolean zeros = flags.contains("0") && !flags.contains("-");
    return padded(prefix + withZeros(digits, zeros ? width - prefix.length() : 0), flags, width);
  }

  /** A value such as 0644 under %o is a file mode, so it is read as octal and keeps its digits. */
  private static Number mode(Object value) {
    String text = Conversions.toText(value);
    Number octal = text.matches("0o?[0-7_]+") ? PythonNumbers.parse(text, 8) : null;
    if (octal == null && value instanceof String) {
      throw new TemplateException(
          "format's o needs a number, but the value is text; print a quoted mode as it is");
    }
    return Conversions.toNumber(octal == null ? value : octal);
  }

  private static String whole(long number, String conversion) {
    int base = conversion.equals("d") ? 10 : conversion.equals("o") ? 8 : 16;
    String digits = BigInteger.valueOf(number).abs().toString(base);
    return conversion.equals("X") ? digits.toUpperCase(Locale.ROOT) : digits;
  }

  private static String fraction(double number, String conversion, int precision) {
    BigDecimal exact = new BigDecimal(number).abs();
    if (conversion.equals("f")) {
      return exact.setScale(precision, RoundingMode.HALF_EVEN).toPlainString();
    }
    BigDecimal rounded = exact.round(new MathContext(precision + 1, RoundingMode.HALF_EVEN));
    int exponent = PythonNumbers.exponentOf(rounded);
    return rounded.movePointLeft(exponent).setScale(precision).toPlainString()
        + PythonNumbers.exponentSuffix(exponent);
  }

  private static String withZeros(String digits, int width) {
    return "0".repeat(Math.max(0, width - digits.length())) + digits;
  }

  private static String padded(String text, String flags, int width) {
    String padding = PythonText.padding(text, width);
    return flags.contains("-") ? text + padding : padding + text;
  }
}
