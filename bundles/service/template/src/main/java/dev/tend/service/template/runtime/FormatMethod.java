package dev.tend.service.template.runtime;

import dev.tend.service.template.runtime.Invocation.NamedArgument;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Python's {@code "{0:>8}".format(...)}. */
final class FormatMethod {
  private static final Pattern BRACES =
      Pattern.compile(
          "\\{\\{|}}|\\{(?<name>[^{}!:.\\[]*+)(?<path>(?:\\.\\w++|\\[[^\\]]++])*+)"
              + "(?:!(?<conversion>[sra]))?(?::(?<spec>(?:[^{}]|\\{[^{}]*+})*+))?}|[{}]");
  private static final Pattern STEP = Pattern.compile("\\.(\\w+)|\\[([^\\]]+)]");
  private static final Pattern SPEC =
      Pattern.compile(
          "(?s)(?:(?<fill>.)?(?<align>[<>=^]))?(?<flags>[-+ ]?#?0?)(?<width>\\d{0,4})"
              + "(?<grouping>[,_]?)(?:\\.(?<precision>\\d{1,4}))?(?<type>[sbcdoxXneEfFgG%]?)");

  /** The values by name, and by their position as text. */
  private final Map<String, Object> values = new HashMap<>();

  private int nextPosition;

  private FormatMethod(List<Object> arguments) {
    for (int i = 0; i < arguments.size(); i++) {
      if (arguments.get(i) instanceof NamedArgument named) {
        values.put(named.name(), named.value());
      } else {
        values.put(String.valueOf(i), arguments.get(i));
      }
    }
  }

  static Object apply(Invocation call) {
    return new FormatMethod(call.takeRemaining()).fill(Conversions.toStrictText(call.subject()));
  }

  private String fill(String pattern) {
    StringBuilder text = new StringBuilder();
    int copied = 0;
    for (Matcher field = BRACES.matcher(pattern); field.find(); copied = field.end()) {
      if (field.group().length() == 1) {
        throw new TemplateException("format has a single { or }; for the brace itself, write two");
      }
      text.append(pattern, copied, field.start());
      SizeLimits.append(
          text, field.group("name") == null ? field.group().substring(1) : field(field));
    }
    return text + pattern.substring(copied);
  }

  private String field(Matcher field) {
    String name = field.group("name");
    Object value = values.get(name.isEmpty() ? String.valueOf(nextPosition++) : name);
    if (value == null) {
      throw new TemplateException("format needs a value for each pair of braces");
    }
    for (Matcher step = STEP.matcher(field.group("path")); step.find(); ) {
      String key = Objects.requireNonNullElse(step.group(1), step.group(2));
      value = Subscripts.get(value, key, "a value of format", false);
    }
    if (field.group("conversion") != null) {
      value = FormatFilter.asText(value, field.group("conversion").charAt(0));
    }
    String written = field.group("spec") == null ? "" : fill(field.group("spec"));
    if (written.isEmpty()) {
      return Conversions.print(value);
    }
    Matcher spec = SPEC.matcher(written);
    if (!spec.matches()) {
      throw new TemplateException(
          "format cannot read what follows a colon; write it as {:>8.2f}, with at most 4 digits in a number");
    }
    return Operators.isNumberOrFlag(value) && !isTypedText(value, spec)
        ? number(value, spec)
        : text(value, spec);
  }

  /** Under the type s, an unquoted scalar of a graph, such as 1.10, is the text that was typed. */
  private static boolean isTypedText(Object value, Matcher spec) {
    return value instanceof TypedScalar && spec.group("type").equals("s");
  }

  private static String text(Object value, Matcher spec) {
    if (!(spec.group("flags") + spec.group("grouping") + spec.group("type")).matches("0?s?")
        || "=".equals(spec.group("align"))) {
      throw new TemplateException("this format needs a number, but the value is none or text");
    }
    return padded(
        "", PythonText.truncate(Conversions.toText(value), precision(spec, -1)), spec, "<");
  }

  private static String number(Object value, Matcher spec) {
    String type = spec.group("type");
    String flags = spec.group("flags");
    Number number = type.equals("o") ? FormatFilter.mode(value) : Conversions.toAnyNumber(value);
    if (type.equals("s") || (number instanceof Double && type.matches("[bcdoxX]"))) {
      throw new TemplateException("this format does not fit the number; use | int, or | string");
    } else if (type.equals("c")) {
      return padded("", Character.toString(Math.toIntExact(number.longValue())), spec, ">");
    } else if (number instanceof Double || type.matches("[eEfFgG%]")) {
      String sign = NumberFormatter.sign(NumberFormatter.isNegative(number.doubleValue()), flags);
      return grouped(sign, fraction(Math.abs(number.doubleValue()), spec), spec, 3);
    }
    BigInteger whole = Arithmetic.big(number);
    boolean decimal = type.matches("[dn]?");
    if (spec.group("precision") != null || (!decimal && spec.group("grouping").equals(","))) {
      throw new TemplateException("this format does not fit a whole number; end it in f or d");
    }
    String prefix =
        NumberFormatter.sign(whole.signum() < 0, flags)
            + (flags.contains("#") && !decimal ? "0" + type : "");
    String digits = NumberFormatter.whole(whole, decimal ? 'd' : type.charAt(0));
    return grouped(prefix, digits, spec, decimal ? 3 : 4);
  }

  private static String fraction(double number, Matcher spec) {
    String type = spec.group("type").replace('n', 'g');
    boolean alternate = spec.group("flags").contains("#");
    int precision = precision(spec, 6);
    if (type.equals("%")) {
      return NumberFormatter.fraction(number * 100, 'f', precision, alternate) + "%";
    } else if (!type.isEmpty()) {
      return NumberFormatter.fraction(number, type.charAt(0), precision, alternate);
    } else if (spec.group("precision") == null) {
      return PythonNumbers.print(number);
    }
    // Without a type, a number keeps a digit after its point, or else takes an exponent.
    String digits = NumberFormatter.fraction(number, 'g', precision, alternate);
    if (!digits.matches("\\d+")) {
      return digits;
    }
    return digits.length() < precision
        ? digits + ".0"
        : NumberFormatter.fraction(number, 'e', Math.max(0, precision - 1), false)
            .replaceFirst("(\\.\\d*?)0*e", "$1e")
            .replace(".e", "e");
  }

  /** Puts the separator of thousands in, also among the zeros that fill the width. */
  private static String grouped(String prefix, String digits, Matcher spec, int groupSize) {
    String separator = spec.group("grouping");
    if (separator.isEmpty()) {
      return padded(prefix, digits, spec, ">");
    }
    String whole = groupSize == 3 ? digits.replaceFirst("\\D.*", "") : digits;
    boolean zeros = fillOf(spec).equals("0") && alignmentOf(spec, ">").equals("=");
    int least = zeros ? width(spec) - prefix.length() - digits.length() + whole.length() : 0;
    StringBuilder reversed = new StringBuilder();
    for (int i = 0; i < whole.length() || reversed.length() < least; i++) {
      reversed.append(i > 0 && i % groupSize == 0 ? separator : "");
      reversed.append(i < whole.length() ? whole.charAt(whole.length() - 1 - i) : '0');
    }
    return padded(prefix, reversed.reverse() + digits.substring(whole.length()), spec, ">");
  }

  private static String padded(String prefix, String text, Matcher spec, String usualAlignment) {
    String fill = fillOf(spec);
    int room = Math.max(0, width(spec) - PythonText.length(prefix + text));
    return switch (alignmentOf(spec, usualAlignment)) {
      case "<" -> prefix + text + fill.repeat(room);
      case ">" -> fill.repeat(room) + prefix + text;
      case "=" -> prefix + fill.repeat(room) + text;
      default -> fill.repeat(room / 2) + prefix + text + fill.repeat(room - room / 2);
    };
  }

  private static String fillOf(Matcher spec) {
    return Objects.requireNonNullElse(
        spec.group("fill"), spec.group("flags").contains("0") ? "0" : " ");
  }

  /** A 0 before the width puts a number's padding after its sign. */
  private static String alignmentOf(Matcher spec, String usual) {
    boolean zeros = spec.group("flags").contains("0") && usual.equals(">");
    return Objects.requireNonNullElse(spec.group("align"), zeros ? "=" : usual);
  }

  private static int width(Matcher spec) {
    return Integer.parseInt("0" + spec.group("width"));
  }

  private static int precision(Matcher spec, int fallback) {
    return spec.group("precision") == null ? fallback : Integer.parseInt(spec.group("precision"));
  }
}
