package dev.tend.service.template.filter;

import dev.tend.service.template.runtime.Conversions;
import dev.tend.service.template.runtime.Dialect;
import dev.tend.service.template.runtime.Invocation;
import dev.tend.service.template.runtime.NoneValue;
import dev.tend.service.template.runtime.Operators;
import dev.tend.service.template.runtime.PythonNumbers;
import dev.tend.service.template.runtime.TemplateException;
import dev.tend.service.template.runtime.TypedScalar;
import java.math.BigDecimal;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/** The filters that make numbers, and calculate with them. */
final class NumberFilters {
  static final String NAMES = "int float abs round log pow root";

  private NumberFilters() {}

  static Object apply(Invocation call) {
    return switch (call.name()) {
      case "int" -> toInt(call);
      case "float" -> toFloat(call);
      case "abs" -> abs(call);
      case "round" -> round(call);
      case "log" -> finite(call, log(fraction(call.subject()), call.unlessNone("base")));
      case "pow" -> finite(call, Math.pow(fraction(call.subject()), fraction(call.required("y"))));
      case "root" ->
          finite(call, Math.pow(fraction(call.subject()), 1 / fraction(call.optional("base", 2L))));
      default -> throw new AssertionError(call.name());
    };
  }

  static double fraction(Object value) {
    return Conversions.toAnyNumber(value).doubleValue();
  }

  private static Object toInt(Invocation call) {
    Object fallback = call.optional("default");
    Object base = call.optional("base");
    Object subject = call.subject();
    // Jinja reads only text in another base, and if that fails, reads it as a decimal.
    boolean inBase =
        base != null
            && (Dialect.isAnsible() ? subject instanceof String : !(subject instanceof NoneValue));
    Number number =
        inBase && base != null ? inBase(call.text().strip(), Conversions.toLong(base)) : null;
    if (number == null && (!inBase || Dialect.isAnsible())) {
      number = numberIn(subject);
    }
    if (number instanceof Double fraction) {
      number =
          fraction.isNaN() ? null : PythonNumbers.narrow(new BigDecimal(fraction).toBigInteger());
    }
    return number == null ? orElse(fallback, 0L) : number;
  }

  /** Base 0 stands for the one that the text's prefix names. */
  private static @Nullable Number inBase(String text, long base) {
    int named = text.matches("[-+]?0[xX].*") ? 16 : text.matches("[-+]?0[oO].*") ? 8 : 10;
    return PythonNumbers.parse(
        text, base != 0 ? Math.toIntExact(base) : text.matches("[-+]?0[bB].*") ? 2 : named);
  }

  private static Object toFloat(Invocation call) {
    Object fallback = call.optional("default");
    Number number = numberIn(call.subject());
    if (number == null && Dialect.isAnsible() && call.subject() instanceof String text) {
      if (text.strip().matches("(?i)[-+]?nan")) {
        return Double.NaN;
      } else if (text.strip().matches("(?i)[-+]?inf(inity)?")) {
        return text.contains("-") ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
      }
    }
    return number == null ? orElse(fallback, 0.0) : (Object) number.doubleValue();
  }

  private static @Nullable Number numberIn(Object value) {
    if (TypedScalar.meaningOf(value) instanceof Boolean flag) {
      return flag ? 1L : 0L;
    } else if (value instanceof String text) {
      return PythonNumbers.parse(text.strip());
    }
    return Operators.isNumber(value) ? Conversions.toAnyNumber(value) : null;
  }

  /** Outside Ansible's dialect, what is no number becomes 0 only if the template asks for that. */
  private static Object orElse(@Nullable Object fallback, Object zero) {
    if (fallback == null && !Dialect.isAnsible()) {
      throw new TemplateException(
          "a number is needed here; if there may be none, give a default: int(0)");
    }
    return fallback == null ? zero : fallback;
  }

  private static Object abs(Invocation call) {
    Number number = Conversions.toAnyNumber(call.subject());
    return Double.compare(number.doubleValue(), 0) < 0 ? Operators.negate(number) : number;
  }

  private static Object round(Invocation call) {
    int digits = Math.clamp(call.optionalLong("precision", 0), -20, 20);
    String method = call.optionalText("method", "common");
    Number number = Conversions.toAnyNumber(call.subject());
    double scale = Math.pow(10, digits);
    if (method.equals("ceil") || method.equals("floor")) {
      double scaled = number.doubleValue() * scale;
      // Adding zero turns -0.0 into 0.0.
      return (method.equals("ceil") ? Math.ceil(scaled) : Math.floor(scaled)) / scale + 0.0;
    } else if (!method.equals("common")) {
      throw new TemplateException("round's method is common, ceil or floor");
    } else if (number instanceof Double fraction) {
      double rounded =
          new BigDecimal(fraction).setScale(digits, RoundingMode.HALF_EVEN).doubleValue();
      return Dialect.isAnsible() ? Math.copySign(rounded, fraction) : rounded;
    }
    return PythonNumbers.narrow(
        new BigDecimal(number.toString()).setScale(digits, RoundingMode.HALF_EVEN).toBigInteger());
  }

  private static double log(double number, @Nullable Object base) {
    if (base == null) {
      return Math.log(number);
    }
    return fraction(base) == 10 ? Math.log10(number) : Math.log(number) / Math.log(fraction(base));
  }

  private static Object finite(Invocation call, double result) {
    if (!Double.isFinite(result)) {
      throw new TemplateException(call.name() + " has no result for these numbers");
    }
    return result;
  }
}
