package dev.tend.service.template.filter;

import dev.tend.service.template.runtime.Conversions;
import dev.tend.service.template.runtime.Invocation;
import dev.tend.service.template.runtime.PythonNumbers;
import dev.tend.service.template.runtime.TemplateException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The filters that write and read sizes such as {@code 1.50 GB}. */
final class ByteSizeFilters {
  static final String NAMES = "filesizeformat human_readable human_to_bytes";

  /** Each letter's position is its power of 1000 or 1024. */
  private static final String UNITS = "BKMGTPEZY";

  private static final Pattern SIZE = Pattern.compile("\\s*(\\d*\\.?\\d*)\\s*([A-Za-z]*)");

  private ByteSizeFilters() {}

  static Object apply(Invocation call) {
    return switch (call.name()) {
      case "filesizeformat" ->
          fileSize(NumberFilters.fraction(call.subject()), call.flag("binary"));
      case "human_readable" -> readable(call);
      case "human_to_bytes" -> toBytes(call);
      default -> throw new AssertionError(call.name());
    };
  }

  private static String fileSize(double bytes, boolean binary) {
    int base = binary ? 1024 : 1000;
    if (bytes < base) {
      return bytes == 1 ? "1 Byte" : (long) bytes + " Bytes";
    }
    int power = power(bytes, base);
    String unit = UNITS.charAt(power) + (binary ? "iB" : "B");
    return decimals(base * bytes / Math.pow(base, power + 1), 1)
        + " "
        + (unit.equals("KB") ? "kB" : unit);
  }

  private static String readable(Invocation call) {
    double size = NumberFilters.fraction(call.subject());
    boolean bits = call.flag("isbits");
    Object unit = call.unlessNone("unit");
    int power = unit == null ? power(size, 1024) : powerOf(Conversions.toText(unit));
    String name = power == 0 ? (bits ? "bits" : "Bytes") : UNITS.charAt(power) + (bits ? "b" : "B");
    return decimals(size / Math.pow(1024, power), 2) + " " + name;
  }

  private static Object toBytes(Invocation call) {
    Object defaultUnit = call.unlessNone("default_unit");
    boolean bits = call.flag("isbits");
    Matcher size = SIZE.matcher(call.text());
    if (!size.lookingAt() || size.group(1).isEmpty() || size.group(1).equals(".")) {
      throw new TemplateException("human_to_bytes needs a size such as 512, 10M or 1.5 GB");
    }
    String unit = size.group(2);
    if (unit.isEmpty()) {
      unit = defaultUnit == null ? "B" : Conversions.toText(defaultUnit);
    }
    if (unit.length() > 1
        && unit.charAt(1) != (bits ? 'b' : 'B')
        && !unit.toLowerCase(Locale.ROOT).contains(bits ? "bit" : "byte")) {
      throw new TemplateException(
          "human_to_bytes takes a unit such as M or MB, and with isbits=true, M or Mb");
    }
    double bytes = Double.parseDouble(size.group(1)) * Math.pow(1024, powerOf(unit));
    return PythonNumbers.narrow(new BigDecimal(Math.rint(bytes)).toBigInteger());
  }

  private static int power(double size, int base) {
    int power = 0;
    while (power < UNITS.length() - 1 && size >= Math.pow(base, power + 1)) {
      power++;
    }
    return power;
  }

  private static int powerOf(String unit) {
    int power = unit.isEmpty() ? -1 : UNITS.indexOf(Character.toUpperCase(unit.charAt(0)));
    if (power < 0) {
      throw new TemplateException("the unit of a size starts with B, K, M, G, T, P, E, Z or Y");
    }
    return power;
  }

  private static String decimals(double number, int count) {
    return new BigDecimal(number).setScale(count, RoundingMode.HALF_EVEN).toPlainString();
  }
}
