package dev.tend.service.template.runtime;

import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** The tests, such as {@code defined} and {@code version}, which follow {@code is}. */
public final class BuiltinTests {
  private static final Pattern VERSION_PART = Pattern.compile("[0-9]+|[A-Za-z]+");
  public static final BuiltinTable ALL = new BuiltinTable("test");

  static {
    ALL.add("defined", Invocation::isDefined);
    ALL.add("undefined", call -> !call.isDefined());
    ALL.add("none None", call -> call.subject() instanceof NoneValue);
    ALL.add("string", call -> call.subject() instanceof String);
    ALL.add("number", call -> Operators.isNumberOrFlag(call.subject()));
    ALL.add("boolean", call -> TypedScalar.meaningOf(call.subject()) instanceof Boolean);
    ALL.add("true True", call -> TypedScalar.meaningOf(call.subject()).equals(true));
    ALL.add("false False", call -> TypedScalar.meaningOf(call.subject()).equals(false));
    ALL.add("mapping", call -> call.subject() instanceof Map);
    ALL.add("iterable sequence", call -> isIterable(call.subject()));
    ALL.add("even", call -> Conversions.toLong(call.subject()) % 2 == 0);
    ALL.add("odd", call -> Conversions.toLong(call.subject()) % 2 != 0);
    ALL.add(
        "divisibleby",
        call -> Conversions.toLong(call.subject()) % Conversions.toLong(call.required("num")) == 0);
    ALL.add("eq equalto ==", call -> Operators.equal(call.subject(), call.required("other")));
    ALL.add("ne !=", call -> !Operators.equal(call.subject(), call.required("other")));
    ALL.add(
        "lt < le <= gt > ge >=",
        call -> order(call.name()).test(Operators.compare(call.subject(), call.required("other"))));
    ALL.add("in", call -> Operators.isIn(call.subject(), call.required("seq")));
    ALL.add("contains", call -> Operators.isIn(call.required("value"), call.subject()));
    ALL.add("match", call -> RegexFilters.matcher(call, call.requiredText("pattern")).lookingAt());
    ALL.add("search", call -> RegexFilters.matcher(call, call.requiredText("pattern")).find());
    ALL.add("version", BuiltinTests::version);
  }

  private BuiltinTests() {}

  private static boolean isIterable(Object value) {
    return value instanceof List || value instanceof Map || value instanceof String;
  }

  private static IntPredicate order(String operator) {
    return switch (operator) {
      case "<", "lt" -> order -> order < 0;
      case "<=", "le" -> order -> order <= 0;
      case ">", "gt" -> order -> order > 0;
      case ">=", "ge" -> order -> order >= 0;
      case "==", "=", "eq" -> order -> order == 0;
      case "!=", "ne" -> order -> order != 0;
      default -> throw new TemplateException("version compares with <, <=, >, >=, == or !=");
    };
  }

  /** Compares part by part, so that 1.10 comes after 1.9. A missing part counts as 0. */
  private static boolean version(Invocation call) {
    List<String> mine = parts(call.text());
    List<String> other = parts(call.requiredText("version"));
    if (mine.isEmpty() || other.isEmpty()) {
      throw new TemplateException("a version is empty; give one, or test for that first");
    }
    int order = 0;
    for (int i = 0; order == 0 && i < Math.max(mine.size(), other.size()); i++) {
      String a = i < mine.size() ? mine.get(i) : "0";
      String b = i < other.size() ? other.get(i) : "0";
      order =
          Character.isDigit(a.charAt(0)) && Character.isDigit(b.charAt(0))
              ? new BigInteger(a).compareTo(new BigInteger(b))
              : a.compareTo(b);
    }
    return order(call.optionalText("operator", "==")).test(order);
  }

  private static List<String> parts(String version) {
    return VERSION_PART.matcher(version).results().map(MatchResult::group).toList();
  }
}
