package dev.tend.service.template.filter;

import dev.tend.service.template.runtime.Arithmetic;
import dev.tend.service.template.runtime.Conversions;
import dev.tend.service.template.runtime.Dialect;
import dev.tend.service.template.runtime.Invocation;
import dev.tend.service.template.runtime.NoneValue;
import dev.tend.service.template.runtime.Operators;
import dev.tend.service.template.runtime.TypedScalar;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The tests that compare values, or ask about numbers, text and lists. */
final class ValueTests {
  static final String NAMES =
      "eq equalto == ne != lt lessthan < le <= gt greaterthan > ge >= sameas in contains"
          + " even odd divisibleby nan isnan truthy falsy any all subset issubset superset"
          + " issuperset lower upper abs is_abs uri url urn filter test";

  private ValueTests() {}

  static boolean apply(Invocation call) {
    return switch (call.name()) {
      case "eq", "equalto", "==" -> Operators.equal(call.subject(), call.required("other"));
      case "ne", "!=" -> !Operators.equal(call.subject(), call.required("other"));
      case "lt", "lessthan", "<" -> order(call) < 0;
      case "le", "<=" -> order(call) <= 0;
      case "gt", "greaterthan", ">" -> order(call) > 0;
      case "ge", ">=" -> order(call) >= 0;
      case "sameas" -> {
        Object other = call.required("other");
        yield (call.isDefined() || !Dialect.isAnsible()) && isSame(call, other);
      }
      case "in" -> Operators.isIn(call.subject(), call.required("seq"));
      case "contains" -> Operators.isIn(call.required("value"), call.subject());
      case "even" -> remainder(call, 2L) == 0;
      case "odd" -> remainder(call, 2L) == 1;
      case "divisibleby" -> remainder(call, call.required("num")) == 0;
      case "nan", "isnan" -> call.subject() instanceof Double number && number.isNaN();
      case "truthy" -> isTruthy(call);
      case "falsy" -> !isTruthy(call);
      case "any" -> call.items().stream().anyMatch(Conversions::isTrue);
      case "all" -> call.items().stream().allMatch(Conversions::isTrue);
      case "subset", "issubset" ->
          SetFilters.among(call, call.items(), call.itemsOf(call.required("b")), false).isEmpty();
      case "superset", "issuperset" ->
          SetFilters.among(call, call.itemsOf(call.required("b")), call.items(), false).isEmpty();
      case "lower" -> hasOnlyCase(call.printed(), true);
      case "upper" -> hasOnlyCase(call.printed(), false);
      case "abs", "is_abs" -> call.strictText().startsWith("/");
      case "uri", "url", "urn" -> isAddress(call);
      case "filter" -> BuiltinFilters.ALL.has(call.printed());
      case "test" -> BuiltinTests.ALL.has(call.printed());
      default -> throw new AssertionError(call.name());
    };
  }

  private static int order(Invocation call) {
    return Operators.compare(call.subject(), call.required("other"));
  }

  /** Scalars are the same if they are equal and of one type, and collections if they are one. */
  @SuppressWarnings("ReferenceEquality")
  private static boolean isSame(Invocation call, Object given) {
    if (!call.isDefined() && Dialect.isAnsible()) {
      return false;
    }
    Object value = TypedScalar.meaningOf(call.subject());
    Object other = TypedScalar.meaningOf(given);
    if (value instanceof List || value instanceof Map) {
      return value == other;
    }
    return value instanceof NoneValue ? other instanceof NoneValue : value.equals(other);
  }

  private static double remainder(Invocation call, Object divisor) {
    return Arithmetic.calculate(
            "%", Conversions.toAnyNumber(call.subject()), Conversions.toAnyNumber(divisor))
        .doubleValue();
  }

  private static boolean isTruthy(Invocation call) {
    if (call.flag("convert_bool") && call.subject() instanceof String text) {
      return !text.isEmpty()
          && !text.strip().toLowerCase(Locale.ROOT).matches("n|no|off|0|false|f");
    }
    return call.subject() instanceof String text
        ? !text.isEmpty()
        : Conversions.isTrue(call.subject());
  }

  private static boolean hasOnlyCase(String text, boolean lower) {
    return text.codePoints().anyMatch(Character::isLowerCase) == lower
        && text.codePoints().anyMatch(Character::isUpperCase) != lower
        && text.codePoints().noneMatch(Character::isTitleCase);
  }

  private static boolean isAddress(Invocation call) {
    Map<String, Object> parts = UrlFilters.mainParts(call.strictText());
    Object scheme = parts.getOrDefault("scheme", "");
    if (call.name().equals("urn")) {
      return scheme.equals("urn");
    }
    Object schemes = call.unlessNone("schemes");
    return (schemes == null || Operators.isIn(scheme, schemes))
        && (call.name().equals("uri") || scheme.equals("file") || !"".equals(parts.get("netloc")));
  }
}
