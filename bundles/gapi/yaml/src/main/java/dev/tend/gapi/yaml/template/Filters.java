package dev.tend.gapi.yaml.template;

import com.hubspot.jinjava.util.ObjectTruthValue;
import dev.tend.api.graph.Place;
import dev.tend.gapi.yaml.syntax.YamlNode;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The filters, named as in Jinja and Ansible. Those for any value and for numbers are here. */
final class Filters {
  private static final Table ALL = new Table("filter");

  static {
    ALL.add("default d", Filters::orDefault);
    ALL.add("mandatory", Call::subject);
    ALL.add("string", call -> Data.print(call.subject()));
    ALL.add("bool", Filters::bool);
    ALL.add("ternary", Filters::ternary);
    ALL.add("int", Filters::toInt);
    ALL.add("float", Filters::toFloat);
    ALL.add("abs", Filters::abs);
    ALL.add("round", Filters::round);
    ALL.add("to_json", call -> json(call, -1, false));
    ALL.add("to_nice_json", call -> json(call, 4, true));
    ALL.add("tojson", call -> safeInHtml(json(call, -1, true)));
    TextFilters.addTo(ALL);
    ListFilters.addTo(ALL);
    MapFilters.addTo(ALL);
  }

  private Filters() {}

  static Object apply(Call call) {
    return ALL.apply(call);
  }

  private static Object orDefault(Call call) {
    Object fallback = call.optional("default_value", "");
    boolean alsoIfFalse = call.flag("boolean");
    return !call.isDefined() || (alsoIfFalse && !isSet(call.subject())) ? fallback : call.subject();
  }

  /** Whether {@code default(x, true)} keeps the value. */
  static boolean isSet(Object value) {
    return !(value instanceof Data.None) && ObjectTruthValue.evaluate(value);
  }

  private static Object bool(Call call) {
    if (call.subject() instanceof Data.None none) {
      return none.getObjectTruthValue();
    }
    String word = call.text().toLowerCase(Locale.ROOT);
    Boolean truth = YamlNode.Scalar.plain(word, Place.NOWHERE).asFlag();
    if (truth == null && !word.matches("[01]?")) {
      throw new Mistake("bool takes true, false, yes, no, on, off, 1 or 0");
    }
    return truth == null ? word.equals("1") : truth;
  }

  private static Object ternary(Call call) {
    Object ifTrue = call.required("true_val");
    Object ifFalse = call.required("false_val");
    return ObjectTruthValue.evaluate(call.subject()) ? ifTrue : ifFalse;
  }

  private static Object toInt(Call call) {
    Object fallback = call.optional("default");
    Object base = call.optional("base");
    Number number =
        base == null || call.subject() instanceof Data.None
            ? numberIn(call.subject())
            : Numbers.parse(call.text().strip(), Math.toIntExact(Data.whole(base)));
    return number == null ? orElse(fallback) : (Object) Numbers.truncate(Data.number(number));
  }

  private static Object toFloat(Call call) {
    Object fallback = call.optional("default");
    Number number = numberIn(call.subject());
    return number == null ? orElse(fallback) : (Object) number.doubleValue();
  }

  private static @Nullable Number numberIn(Object value) {
    if (Typed.meaningOf(value) instanceof Boolean flag) {
      return flag ? 1L : 0L;
    } else if (value instanceof String text) {
      return Numbers.parse(text.strip());
    }
    return Operators.isNumber(value) ? Data.number(value) : null;
  }

  /** Unlike in Jinja, what is no number becomes 0 only if the template says so. */
  private static Object orElse(@Nullable Object fallback) {
    if (fallback == null) {
      throw new Mistake("a number is needed here; if there may be none, give a default: int(0)");
    }
    return fallback;
  }

  private static Object abs(Call call) {
    Number number = Data.number(call.subject());
    return number.doubleValue() < 0 ? Operators.subtract(0L, number) : number;
  }

  private static Object round(Call call) {
    int digits = Math.clamp(Data.whole(call.optional("precision", 0L)), -20, 20);
    String method = Data.text(call.optional("method", "common"));
    Number number = Data.number(call.subject());
    double scale = Math.pow(10, digits);
    if (method.equals("ceil") || method.equals("floor")) {
      double scaled = number.doubleValue() * scale;
      // Adding zero turns -0.0 into 0.0.
      return (method.equals("ceil") ? Math.ceil(scaled) : Math.floor(scaled)) / scale + 0.0;
    } else if (!method.equals("common")) {
      throw new Mistake("round's method is common, ceil or floor");
    } else if (number instanceof Long whole) {
      return BigDecimal.valueOf(whole).setScale(digits, RoundingMode.HALF_EVEN).longValueExact();
    }
    BigDecimal exact = new BigDecimal(number.doubleValue());
    return exact.setScale(digits, RoundingMode.HALF_EVEN).doubleValue();
  }

  private static String json(Call call, long indent, boolean sorted) {
    return Notation.json(
        call.subject(),
        new Notation.Json(
            Math.clamp(Data.whole(call.optional("indent", indent)), -1, 100),
            ObjectTruthValue.evaluate(call.optional("sort_keys", sorted)),
            ObjectTruthValue.evaluate(call.optional("ensure_ascii", true))));
  }

  private static String safeInHtml(String json) {
    return json.replace("<", "\\u003c")
        .replace(">", "\\u003e")
        .replace("&", "\\u0026")
        .replace("'", "\\u0027");
  }
}
