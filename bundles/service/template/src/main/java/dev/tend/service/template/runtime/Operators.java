package dev.tend.service.template.runtime;

import dev.tend.service.template.runtime.TemplateCollections.Tuple;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;

/** Jinja's operators, for values that keep the text they were typed with. */
public final class Operators {
  private Operators() {}

  /** Applies an operator that needs both of its sides. */
  public static Object apply(String operator, Object a, Object b) {
    return switch (operator) {
      case "+" -> add(a, b);
      case "-" ->
          a instanceof DateTimeValue later && b instanceof DateTimeValue earlier
              ? later.minus(earlier)
              : calculate(operator, a, b);
      case "/", "//", "**" -> calculate(operator, a, b);
      case "*" -> multiply(a, b);
      case "%" ->
          a instanceof String text && (text.contains("%") || Dialect.isAnsible())
              ? FormatFilter.format(text, b)
              : calculate(operator, a, b);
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
  public static boolean equal(Object a, Object b) {
    MarkedValue.requireReadable(a);
    MarkedValue.requireReadable(b);
    if (a instanceof List<?> x && b instanceof List<?> y) {
      RenderState.current().countItems(Math.min(x.size(), y.size()));
      return x.size() == y.size()
          && (!Dialect.isAnsible() || (x instanceof Tuple) == (y instanceof Tuple))
          && IntStream.range(0, x.size()).allMatch(i -> equal(x.get(i), y.get(i)));
    } else if (a instanceof Map<?, ?> x && b instanceof Map<?, ?> y) {
      RenderState.current().countItems(Math.min(x.size(), y.size()));
      return x.keySet().equals(y.keySet())
          && x.keySet().stream()
              .allMatch(key -> equal(Conversions.valueFor(x, key), Conversions.valueFor(y, key)));
    } else if (a instanceof NoneValue none) {
      return b instanceof NoneValue || (none.equalsEmptyText() && b.equals(""));
    } else if (!isScalar(a) || !isScalar(b)) {
      return b instanceof NoneValue && equal(b, a);
    } else if (a instanceof String || b instanceof String) {
      return (!Dialect.isAnsible() || (Conversions.hasText(a) && Conversions.hasText(b)))
          && Conversions.print(a).equals(Conversions.print(b));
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

  public static int compare(Object a, Object b) {
    if (a instanceof List<?> x && b instanceof List<?> y) {
      for (int i = 0; i < Math.min(x.size(), y.size()); i++) {
        if (!equal(x.get(i), y.get(i))) {
          return compare(x.get(i), y.get(i));
        }
      }
      return Integer.compare(x.size(), y.size());
    } else if (a instanceof String x && b instanceof String y) {
      return x.compareTo(y);
    } else if (a instanceof DateTimeValue x && b instanceof DateTimeValue y) {
      return x.time().compareTo(y.time());
    }
    // Beside a graph's own scalar, text counts as the number that it spells, in either dialect.
    boolean lenient = a instanceof TypedScalar || b instanceof TypedScalar;
    Number x = lenient ? Conversions.toAnyNumber(a) : operand(a);
    Number y = lenient ? Conversions.toAnyNumber(b) : operand(b);
    if (x instanceof Long first && y instanceof Long second) {
      return Long.compare(first, second);
    }
    return Double.isFinite(x.doubleValue()) && Double.isFinite(y.doubleValue())
        ? new BigDecimal(x.toString()).compareTo(new BigDecimal(y.toString()))
        : Double.compare(x.doubleValue(), y.doubleValue());
  }

  /** The order of sort, min and max: numbers by size, then text. */
  public static Comparator<Object> sortOrder(boolean caseSensitive) {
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

  public static boolean isIn(Object part, Object whole) {
    if (whole instanceof Map<?, ?> map) {
      return !(part instanceof Tuple) && map.containsKey(Subscripts.keyText(map, part));
    } else if (whole instanceof List<?> list) {
      RenderState.current().countItems(list.size());
      return list.stream().anyMatch(item -> equal(part, item));
    } else if (whole instanceof NoneValue) {
      throw new TemplateException(
          "\"in\" has no value to look in; give one, or add | default([], true)");
    }
    return Conversions.toStrictText(whole).contains(Conversions.toStrictText(part));
  }

  private static Object concatenate(Object a, Object b) {
    StringBuilder text = new StringBuilder(Conversions.print(a));
    SizeLimits.append(text, Conversions.print(b));
    return text.toString();
  }

  public static Object add(Object a, Object b) {
    if (a instanceof List) {
      if (b instanceof String || (Dialect.isAnsible() && b instanceof Map)) {
        throw new TemplateException("+ adds only a list to a list; put the item in [...]");
      }
      List<Object> items = Conversions.toList(a);
      items.addAll(Conversions.toList(b));
      SizeLimits.checkListSize(items.size());
      return sameSortOfList(a, items);
    } else if (a instanceof String || b instanceof String) {
      if ((isNumber(a) || isNumber(b))
          && PythonNumbers.looksLikeNumber(Conversions.toText(a))
          && PythonNumbers.looksLikeNumber(Conversions.toText(b))) {
        throw new TemplateException(
            "+ has a number and digits that are text; use \"| int\" to add, or ~ to join");
      } else if (Dialect.isAnsible() && !(Conversions.hasText(a) && Conversions.hasText(b))) {
        throw new TemplateException("+ joins text only to text; use ~ instead");
      }
      return concatenate(Conversions.toText(a), Conversions.toText(b));
    }
    return calculate("+", a, b);
  }

  private static List<Object> sameSortOfList(Object model, List<Object> items) {
    return model instanceof Tuple && Dialect.isAnsible() ? new Tuple(items) : items;
  }

  public static Object negate(Object a) {
    return operand(a) instanceof Double fraction ? (Object) (-fraction) : calculate("-", 0L, a);
  }

  private static Object multiply(Object a, Object b) {
    boolean swapped = b instanceof String || b instanceof List;
    Object repeated = swapped ? b : a;
    if (!(repeated instanceof String || repeated instanceof List)) {
      return calculate("*", a, b);
    } else if (repeated instanceof String text
        && !Dialect.isAnsible()
        && (swapped || text.length() > 1)
        && PythonNumbers.looksLikeNumber(text)) {
      throw new TemplateException(
          "* has text; use \"| int\" to multiply, or TEXT * COUNT to repeat");
    }
    int times = Math.clamp(Conversions.toLong(operand(swapped ? a : b)), 0, Integer.MAX_VALUE);
    if (repeated instanceof List<?> list) {
      SizeLimits.checkListSize((long) list.size() * times);
      List<Object> items = new ArrayList<>();
      for (int i = 0; i < times && !list.isEmpty(); i++) {
        items.addAll(list);
      }
      return sameSortOfList(list, items);
    }
    SizeLimits.checkTextLength((long) repeated.toString().length() * times);
    return repeated.toString().repeat(times);
  }

  private static Object calculate(String operator, Object a, Object b) {
    return Arithmetic.calculate(operator, operand(a), operand(b));
  }

  /** A value as a number to calculate with. To Ansible, text that spells one is still text. */
  public static Number operand(Object value) {
    if (value instanceof String && Dialect.isAnsible()) {
      throw new TemplateException("a number is needed here, but the value is text; use \"| int\"");
    }
    return Conversions.toAnyNumber(value);
  }

  public static boolean isNumber(Object value) {
    return TypedScalar.meaningOf(value) instanceof Number;
  }

  /** In Python, a flag is a number too. */
  public static boolean isNumberOrFlag(Object value) {
    return isNumber(value) || TypedScalar.meaningOf(value) instanceof Boolean;
  }

  private static boolean isScalar(Object value) {
    return !(value instanceof List || value instanceof Map || value instanceof NoneValue);
  }
}
