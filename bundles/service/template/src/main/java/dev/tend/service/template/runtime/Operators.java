package dev.tend.service.template.runtime;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.DoubleBinaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.stream.IntStream;

/** Jinja's operators, for values that keep the text they were typed with. */
public final class Operators {
  private Operators() {}

  /** Applies an operator that needs both of its sides. */
  public static Object apply(String operator, Object a, Object b) {
    return switch (operator) {
      case "+" -> add(a, b);
      case "-" -> calculate(a, b, Math::subtractExact, (x, y) -> x - y);
      case "*" -> multiply(a, b);
      case "/" ->
          calculate(Conversions.toNumber(a).doubleValue(), b, Math::divideExact, (x, y) -> x / y);
      case "//" ->
          calculate(a, b, Math::floorDivExact, (x, y) -> Math.rint((x - floorMod(x, y)) / y));
      case "%" -> remainder(a, b);
      case "**" -> power(a, b);
      case "~" -> concatenate(a, b);
      case "==" -> equal(a, b);
      case "!=" -> !equal(a, b);
      case "<" -> compare(a, b) < 0;
      case "<=" -> compare(a, b) <= 0;
      case ">" -> compare(a, b) > 0;
      case ">=" -> compare(a, b) >= 0;
      case "in" -> isIn(a, b);
      case "not in" -> !isIn(a, b);
      default -> throw new IllegalArgumentException(operator);
    };
  }

  /** Beside text, a number or flag is compared as typed: {@code 1.10} is "1.10" and not "1.1". */
  static boolean equal(Object a, Object b) {
    if (a instanceof List<?> x && b instanceof List<?> y) {
      return x.size() == y.size()
          && IntStream.range(0, x.size()).allMatch(i -> equal(x.get(i), y.get(i)));
    } else if (a instanceof Map<?, ?> x && b instanceof Map<?, ?> y) {
      return x.keySet().equals(y.keySet())
          && x.keySet().stream()
              .allMatch(key -> equal(Conversions.valueFor(x, key), Conversions.valueFor(y, key)));
    } else if (a instanceof NoneValue none) {
      return b instanceof NoneValue || (none.equalsEmptyText() && b.equals(""));
    } else if (!isScalar(a) || !isScalar(b)) {
      return b instanceof NoneValue && equal(b, a);
    } else if (a instanceof String || b instanceof String) {
      return Conversions.print(a).equals(Conversions.print(b));
    } else if (!isNumberOrFlag(a) || !isNumberOrFlag(b)) {
      return a.equals(b);
    } else if (a instanceof TypedScalar x
        && b instanceof TypedScalar y
        && x.mayBeOctal()
        && y.mayBeOctal()) {
      return x.meaning().equals(y.meaning());
    }
    return compare(flagAsNumber(a), flagAsNumber(b)) == 0;
  }

  private static Object flagAsNumber(Object value) {
    return TypedScalar.meaningOf(value) instanceof Boolean flag ? (Object) (flag ? 1L : 0L) : value;
  }

  static int compare(Object a, Object b) {
    return a instanceof String x && b instanceof String y
        ? x.compareTo(y)
        : exact(a).compareTo(exact(b));
  }

  private static BigDecimal exact(Object number) {
    return TypedScalar.meaningOf(number) instanceof BigInteger large
        ? new BigDecimal(large)
        : new BigDecimal(Conversions.toNumber(number).toString());
  }

  /** The order of sort, min and max: numbers by size, then text. */
  static Comparator<Object> sortOrder(boolean caseSensitive) {
    return (a, b) -> {
      if (isNumber(a) != isNumber(b)) {
        return isNumber(a) ? -1 : 1;
      } else if (isNumber(a)) {
        return decimal(a).compareTo(decimal(b));
      }
      String x = Conversions.toText(a);
      String y = Conversions.toText(b);
      return caseSensitive
          ? x.compareTo(y)
          : x.toLowerCase(Locale.ROOT).compareTo(y.toLowerCase(Locale.ROOT));
    };
  }

  /** Numbers with leading zeros have the same order as decimals that they have in octal. */
  private static BigDecimal decimal(Object number) {
    return new BigDecimal(TypedScalar.meaningOf(number).toString());
  }

  static boolean isIn(Object part, Object whole) {
    if (whole instanceof Map<?, ?> map) {
      return map.containsKey(Conversions.toText(part));
    } else if (whole instanceof List<?> list) {
      return list.stream().anyMatch(item -> equal(part, item));
    }
    return Conversions.toText(whole).contains(Conversions.toText(part));
  }

  private static Object concatenate(Object a, Object b) {
    StringBuilder text = new StringBuilder(Conversions.print(a));
    SizeLimits.append(text, Conversions.print(b));
    return text.toString();
  }

  public static Object add(Object a, Object b) {
    if (a instanceof List) {
      List<Object> items = Conversions.toList(a);
      items.addAll(Conversions.toList(b));
      SizeLimits.checkListSize(items.size());
      return items;
    } else if (a instanceof String || b instanceof String) {
      if ((isNumber(a) || isNumber(b))
          && PythonNumbers.looksLikeNumber(Conversions.toText(a))
          && PythonNumbers.looksLikeNumber(Conversions.toText(b))) {
        throw new TemplateException(
            "+ has a number and digits that are text; use \"| int\" to add, or ~ to join");
      }
      return concatenate(Conversions.toText(a), Conversions.toText(b));
    }
    return calculate(a, b, Math::addExact, Double::sum);
  }

  public static Object negate(Object a) {
    return Conversions.toNumber(a) instanceof Double fraction
        ? (Object) (-fraction)
        : apply("-", 0L, a);
  }

  private static Object multiply(Object a, Object b) {
    if (b instanceof String
        || (a instanceof String it && it.length() > 1 && PythonNumbers.looksLikeNumber(it))) {
      throw new TemplateException(
          "* has text; use \"| int\" to multiply, or TEXT * COUNT to repeat");
    } else if (a instanceof String text) {
      int times = Math.clamp(Conversions.toLong(b), 0, Integer.MAX_VALUE);
      SizeLimits.checkTextLength((long) text.length() * times);
      return text.repeat(times);
    }
    return calculate(a, b, Math::multiplyExact, (x, y) -> x * y);
  }

  private static Object remainder(Object a, Object b) {
    if (a instanceof String text && text.contains("%")) {
      throw new TemplateException(
          "this operator does not format text; write TEXT | format(VALUES)");
    }
    return calculate(a, b, Math::floorMod, Operators::floorMod);
  }

  private static double floorMod(double x, double y) {
    double rest = x % y;
    return rest != 0 && (rest < 0) != (y < 0) ? rest + y : Math.copySign(rest, y);
  }

  private static Object power(Object a, Object b) {
    Object base = compare(b, 0L) < 0 ? (Object) Conversions.toNumber(a).doubleValue() : a;
    return calculate(base, b, (x, y) -> Math.powExact(x, Math.toIntExact(y)), Math::pow);
  }

  private static Object calculate(
      Object a, Object b, LongBinaryOperator whole, DoubleBinaryOperator fractional) {
    Number x = Conversions.toNumber(a);
    Number y = Conversions.toNumber(b);
    String impossible = "this divides by zero, or makes a number that is too large";
    if (x instanceof Long first && y instanceof Long second) {
      try {
        return whole.applyAsLong(first, second);
      } catch (ArithmeticException outOfRange) {
        throw new TemplateException(impossible);
      }
    }
    double result = fractional.applyAsDouble(x.doubleValue(), y.doubleValue());
    if (!Double.isFinite(result)) {
      throw new TemplateException(impossible);
    }
    return result;
  }

  public static boolean isNumber(Object value) {
    return TypedScalar.meaningOf(value) instanceof Number;
  }

  /** In Python, a flag is a number too. */
  static boolean isNumberOrFlag(Object value) {
    return isNumber(value) || TypedScalar.meaningOf(value) instanceof Boolean;
  }

  private static boolean isScalar(Object value) {
    return !(value instanceof List || value instanceof Map || value instanceof NoneValue);
  }
}
