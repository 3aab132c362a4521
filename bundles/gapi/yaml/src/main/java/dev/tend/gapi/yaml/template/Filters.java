package dev.tend.gapi.yaml.template;

import com.hubspot.jinjava.util.ObjectTruthValue;
import dev.tend.api.graph.Place;
import dev.tend.gapi.yaml.syntax.Node;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;

/** The filters, named as in Jinja and Ansible. Those for any value and for numbers are here. */
final class Filters {
  private static final Table ALL = new Table("filter");

  static {
    ALL.add("default d", Filters::orDefault);
    ALL.add("mandatory", Call::subject);
    ALL.add("string", call -> Data.print(call.subject()));
    ALL.add("bool", Filters::bool);
    ALL.add("ternary", Filters::ternary);
    ALL.add("int", call -> number(call).longValue());
    ALL.add("float", call -> number(call).doubleValue());
    ALL.add("abs", Filters::abs);
    ALL.add("round", Filters::round);
    ALL.add("to_json tojson", call -> json(call, 0));
    ALL.add("to_nice_json", call -> json(call, 4));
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
    return !call.isDefined() || (alsoIfFalse && !ObjectTruthValue.evaluate(call.subject()))
        ? fallback
        : call.subject();
  }

  private static Object bool(Call call) {
    String word = call.text().toLowerCase(Locale.ROOT);
    Boolean truth = Node.Scalar.plain(word, Place.NOWHERE).truth();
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

  /** Unlike in Jinja, what is no number becomes 0 only if the template says so. */
  private static Number number(Call call) {
    Object fallback = call.optional("default");
    if (Typed.meaningOf(call.subject()) instanceof Boolean flag) {
      return flag ? 1 : 0;
    }
    Number number = Typed.number(call.text().strip());
    return number != null ? number : Data.number(fallback == null ? call.subject() : fallback);
  }

  private static Object abs(Call call) {
    Number number = Data.number(call.subject());
    return number.doubleValue() < 0 ? Operators.subtract(0L, number) : number;
  }

  private static Object round(Call call) {
    int digits = Math.clamp(Data.whole(call.optional("precision", 0L)), -20, 20);
    RoundingMode mode =
        switch (Data.text(call.optional("method", "common"))) {
          case "common" -> RoundingMode.HALF_EVEN;
          case "ceil" -> RoundingMode.CEILING;
          case "floor" -> RoundingMode.FLOOR;
          default -> throw new Mistake("round's method is common, ceil or floor");
        };
    Number number = Data.number(call.subject());
    BigDecimal rounded = new BigDecimal(number.toString()).setScale(digits, mode);
    return number instanceof Long ? (Object) rounded.longValue() : (Object) rounded.doubleValue();
  }

  private static Object json(Call call, long indent) {
    return Notation.json(call.subject(), Data.whole(call.optional("indent", indent)));
  }
}
