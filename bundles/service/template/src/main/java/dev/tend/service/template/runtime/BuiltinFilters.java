package dev.tend.service.template.runtime;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The filters, named as in Jinja and Ansible. Those for any value and for numbers are here. */
public final class BuiltinFilters {
  public static final BuiltinTable ALL = new BuiltinTable("filter");

  static {
    ALL.add("default d", BuiltinFilters::orDefault);
    ALL.add("mandatory", Invocation::subject);
    ALL.add("string", call -> Conversions.print(call.subject()));
    ALL.add("bool", BuiltinFilters::bool);
    ALL.add("ternary", BuiltinFilters::ternary);
    ALL.add("int", BuiltinFilters::toInt);
    ALL.add("float", BuiltinFilters::toFloat);
    ALL.add("abs", BuiltinFilters::abs);
    ALL.add("round", BuiltinFilters::round);
    ALL.add("to_json", call -> json(call, -1, false));
    ALL.add("to_nice_json", call -> json(call, 4, true));
    ALL.add("tojson", call -> safeInHtml(json(call, -1, true)));
    TextFilters.addTo(ALL);
    CollectionFilters.addTo(ALL);
    RegexFilters.addTo(ALL);
  }

  private BuiltinFilters() {}

  private static Object orDefault(Invocation call) {
    Object fallback = call.optional("default_value", "");
    boolean alsoIfFalse = call.flag("boolean");
    return !call.isDefined() || (alsoIfFalse && !isSet(call.subject())) ? fallback : call.subject();
  }

  /** Whether {@code default(x, true)} keeps the value. */
  public static boolean isSet(Object value) {
    return !(value instanceof NoneValue) && Conversions.isTrue(value);
  }

  private static Object bool(Invocation call) {
    if (call.subject() instanceof NoneValue none) {
      return Conversions.isTrue(none);
    }
    String word = call.text().toLowerCase(Locale.ROOT);
    Boolean truth = TypedScalar.truthOf(word);
    if (truth == null && !word.matches("[01]?")) {
      throw new TemplateException("bool takes true, false, yes, no, on, off, 1 or 0");
    }
    return truth == null ? word.equals("1") : truth;
  }

  private static Object ternary(Invocation call) {
    Object ifTrue = call.required("true_val");
    Object ifFalse = call.required("false_val");
    return Conversions.isTrue(call.subject()) ? ifTrue : ifFalse;
  }

  private static Object toInt(Invocation call) {
    Object fallback = call.optional("default");
    Object base = call.optional("base");
    Number number =
        base == null || call.subject() instanceof NoneValue
            ? numberIn(call.subject())
            : PythonNumbers.parse(call.text().strip(), Math.toIntExact(Conversions.toLong(base)));
    return number == null
        ? orElse(fallback)
        : (Object) PythonNumbers.truncate(Conversions.toNumber(number));
  }

  private static Object toFloat(Invocation call) {
    Object fallback = call.optional("default");
    Number number = numberIn(call.subject());
    return number == null ? orElse(fallback) : (Object) number.doubleValue();
  }

  private static @Nullable Number numberIn(Object value) {
    if (TypedScalar.meaningOf(value) instanceof Boolean flag) {
      return flag ? 1L : 0L;
    } else if (value instanceof String text) {
      return PythonNumbers.parse(text.strip());
    }
    return Operators.isNumber(value) ? Conversions.toNumber(value) : null;
  }

  /** Unlike in Jinja, a value that is not a number becomes 0 only if the template asks for that. */
  private static Object orElse(@Nullable Object fallback) {
    if (fallback == null) {
      throw new TemplateException(
          "a number is needed here; if there may be none, give a default: int(0)");
    }
    return fallback;
  }

  private static Object abs(Invocation call) {
    Number number = Conversions.toNumber(call.subject());
    return number.doubleValue() < 0 ? Operators.negate(number) : number;
  }

  private static Object round(Invocation call) {
    int digits = Math.clamp(call.optionalLong("precision", 0), -20, 20);
    String method = call.optionalText("method", "common");
    Number number = Conversions.toNumber(call.subject());
    double scale = Math.pow(10, digits);
    if (method.equals("ceil") || method.equals("floor")) {
      double scaled = number.doubleValue() * scale;
      // Adding zero turns -0.0 into 0.0.
      return (method.equals("ceil") ? Math.ceil(scaled) : Math.floor(scaled)) / scale + 0.0;
    } else if (!method.equals("common")) {
      throw new TemplateException("round's method is common, ceil or floor");
    } else if (number instanceof Long whole) {
      return BigDecimal.valueOf(whole).setScale(digits, RoundingMode.HALF_EVEN).longValueExact();
    }
    BigDecimal exact = new BigDecimal(number.doubleValue());
    return exact.setScale(digits, RoundingMode.HALF_EVEN).doubleValue();
  }

  private static String json(Invocation call, long indent, boolean sorted) {
    return ValueSerializer.toJson(
        call.subject(),
        new ValueSerializer.JsonLayout(
            Math.clamp(call.optionalLong("indent", indent), -1, 100),
            Conversions.isTrue(call.optional("sort_keys", sorted)),
            Conversions.isTrue(call.optional("ensure_ascii", true))));
  }

  private static String safeInHtml(String json) {
    return json.replace("<", "\\u003c")
        .replace(">", "\\u003e")
        .replace("&", "\\u0026")
        .replace("'", "\\u0027");
  }
}
