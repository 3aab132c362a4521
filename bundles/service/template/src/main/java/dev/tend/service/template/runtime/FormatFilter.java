package dev.tend.service.template.runtime;

import dev.tend.service.template.runtime.Invocation.NamedArgument;
import dev.tend.service.template.runtime.TemplateCollections.Tuple;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The filter {@code format}, and {@code %} on text, which is the same. */
public final class FormatFilter {
  private static final Pattern FIELD =
      Pattern.compile(
          "%(?:\\((?<key>[^)]*)\\))?(?<flags>[-+ 0#]*)(?<width>\\*|\\d{0,4})"
              + "(?:\\.(?<precision>\\*|\\d{0,4}))?[hlL]?(?<type>.?)");

  private final Object given;
  private final Iterator<?> values;

  private FormatFilter(Object given) {
    this.given = given;
    this.values = (given instanceof Tuple tuple ? tuple : List.of(given)).iterator();
  }

  public static Object apply(Invocation call) {
    List<Object> positional = call.takeRemainingPositional();
    if (!positional.isEmpty()) {
      return format(call.text(), new Tuple(positional));
    }
    Map<String, Object> named = new LinkedHashMap<>();
    for (Object argument : call.takeRemaining()) {
      named.put(((NamedArgument) argument).name(), ((NamedArgument) argument).value());
    }
    return format(call.text(), named.isEmpty() ? new Tuple(List.of()) : named);
  }

  /** The values are a tuple, a map for fields such as {@code %(name)s}, or a single one. */
  static String format(String pattern, Object values) {
    MarkedValue.requireReadable(values);
    FormatFilter format = new FormatFilter(values);
    Matcher field = FIELD.matcher(pattern);
    StringBuilder text = new StringBuilder();
    int copied = 0;
    while (field.find()) {
      text.append(pattern, copied, field.start());
      SizeLimits.append(text, field.group().equals("%%") ? "%" : format.convert(field));
      copied = field.end();
    }
    boolean mayGoUnused =
        values instanceof Map || (values instanceof List && !(values instanceof Tuple));
    if (format.values.hasNext() && !mayGoUnused) {
      throw new TemplateException("format has too many arguments");
    }
    return text + pattern.substring(copied);
  }

  private Object next() {
    if (!values.hasNext()) {
      throw new TemplateException("format needs a value for each %; for the sign itself, write %%");
    }
    return values.next();
  }

  private int size(String written) {
    return written.equals("*")
        ? Math.clamp(Conversions.toLong(next()), -9999, 9999)
        : Integer.parseInt("0" + written);
  }

  private String convert(Matcher field) {
    int width = size(field.group("width"));
    String flags = field.group("flags") + (width < 0 ? "-" : "");
    width = Math.abs(width);
    int precision =
        field.group("precision") == null ? -1 : Math.max(0, size(field.group("precision")));
    String type = field.group("type");
    if (type.matches("\\d")) {
      throw new TemplateException("a width or precision in format is at most 9999");
    } else if (!type.matches("[sracdiuoxXeEfFgG]")) {
      throw new TemplateException("format knows the conversions s, r, c, d, o, x, e, f and g");
    }
    Object value =
        field.group("key") == null
            ? next()
            : Subscripts.get(Conversions.toMap(given), field.group("key"), "format's map", false);
    String text =
        switch (type) {
          case "s", "r", "a" -> PythonText.truncate(asText(value, type.charAt(0)), precision);
          case "c" ->
              value instanceof String character && PythonText.length(character) == 1
                  ? character
                  : Character.toString(Math.toIntExact(Conversions.toLong(value)));
          default -> number(value, type.charAt(0), flags, width, precision);
        };
    String padding = PythonText.padding(text, width);
    return flags.contains("-") ? text + padding : padding + text;
  }

  /** What Python's str, repr or ascii gives, by the first letter of that name. */
  static String asText(Object value, char conversion) {
    if (conversion == 's') {
      return Conversions.print(value);
    }
    StringBuilder text = new StringBuilder();
    for (int c : PythonRepr.of(value).codePoints().toArray()) {
      text.append(c > 0x7f && conversion == 'a' ? PythonRepr.escape(c) : Character.toString(c));
    }
    return text.toString();
  }

  private static String number(Object value, char type, String flags, int width, int precision) {
    Number number = type == 'o' ? mode(value) : Operators.operand(value);
    String prefix;
    String digits;
    if ("diuoxX".indexOf(type) >= 0) {
      boolean decimal = "diu".indexOf(type) >= 0;
      BigInteger whole =
          number instanceof Double fraction
              ? new BigDecimal(fraction).toBigInteger()
              : Arithmetic.big(number);
      prefix =
          NumberFormatter.sign(whole.signum() < 0, flags)
              + (flags.contains("#") && !decimal ? "0" + type : "");
      digits =
          NumberFormatter.withZeros(NumberFormatter.whole(whole, decimal ? 'd' : type), precision);
    } else {
      prefix = NumberFormatter.sign(NumberFormatter.isNegative(number.doubleValue()), flags);
      digits =
          NumberFormatter.fraction(
              number.doubleValue(), type, precision < 0 ? 6 : precision, flags.contains("#"));
    }
    boolean zeros = flags.contains("0") && !flags.contains("-");
    return prefix + NumberFormatter.withZeros(digits, zeros ? width - prefix.length() : 0);
  }

  /** A value such as 0644 under %o is a file mode, so it is read as octal and keeps its digits. */
  static Number mode(Object value) {
    String text = Conversions.toText(value);
    Number octal = text.matches("0o?[0-7_]+") ? PythonNumbers.parse(text, 8) : null;
    if (octal == null && value instanceof String) {
      throw new TemplateException(
          "format's o needs a number, but the value is text; print a quoted mode as it is");
    }
    return Conversions.toAnyNumber(octal == null ? value : octal);
  }
}
