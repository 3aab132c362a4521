package dev.tend.gapi.yaml.template;

import com.hubspot.jinjava.el.ext.AdditionOperator;
import com.hubspot.jinjava.util.ObjectTruthValue;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.function.DoubleBinaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.stream.IntStream;
import jinjava.de.odysseus.el.tree.impl.ast.AstBinary;

/** Jinja's operators, for values that keep the text they were typed with. */
final class Operators {
  private static final Map<AstBinary.Operator, AstBinary.Operator> REPLACEMENTS =
      Map.ofEntries(
          Map.entry(AdditionOperator.OP, eager(Operators::add)),
          Map.entry(AstBinary.SUB, eager(Operators::subtract)),
          Map.entry(AstBinary.MUL, eager(Operators::multiply)),
          Map.entry(AstBinary.DIV, eager(Operators::divide)),
          Map.entry(AstBinary.MOD, eager(Operators::remainder)),
          Map.entry(AstBinary.EQ, eager(Operators::equal)),
          Map.entry(AstBinary.NE, eager((a, b) -> !equal(a, b))),
          Map.entry(AstBinary.LT, eager((a, b) -> compare(a, b) < 0)),
          Map.entry(AstBinary.LE, eager((a, b) -> compare(a, b) <= 0)),
          Map.entry(AstBinary.GT, eager((a, b) -> compare(a, b) > 0)),
          Map.entry(AstBinary.GE, eager((a, b) -> compare(a, b) >= 0)),
          Map.entry(
              AstBinary.AND,
              (bindings, frame, left, right) -> {
                Object first = left.eval(bindings, frame);
                return ObjectTruthValue.evaluate(first) ? right.eval(bindings, frame) : first;
              }));

  private Operators() {}

  static AstBinary.Operator inPlaceOf(AstBinary.Operator operator) {
    return REPLACEMENTS.getOrDefault(operator, operator);
  }

  /** An operator that evaluates both of its sides. */
  static AstBinary.Operator eager(BinaryOperator<Object> operation) {
    return (_, context, left, right) -> {
      Frame frame = (Frame) context;
      Object result = operation.apply(frame.evaluate(left), frame.evaluate(right));
      frame.rendering.spend(Call.weight(result));
      return result;
    };
  }

  /** Beside text, a number or flag is compared as typed: {@code 1.10} is "1.10" and not "1.1". */
  static boolean equal(Object a, Object b) {
    if (a instanceof List<?> x && b instanceof List<?> y) {
      return x.size() == y.size()
          && IntStream.range(0, x.size())
              .allMatch(i -> equal(Data.orNone(x.get(i)), Data.orNone(y.get(i))));
    } else if (a instanceof Map<?, ?> x && b instanceof Map<?, ?> y) {
      return x.keySet().equals(y.keySet())
          && x.keySet().stream()
              .allMatch(key -> equal(Data.orNone(x.get(key)), Data.orNone(y.get(key))));
    } else if (a instanceof Data.None none) {
      return b instanceof Data.None || (none.equalsEmptyText() && b.equals(""));
    } else if (!isScalar(a) || !isScalar(b)) {
      return b instanceof Data.None && equal(b, a);
    } else if (a instanceof String || b instanceof String) {
      return Data.print(a).equals(Data.print(b));
    }
    if (!isNumberOrFlag(a) || !isNumberOrFlag(b)) {
      return a.equals(b);
    } else if (a instanceof Typed x && b instanceof Typed y && x.mayBeOctal() && y.mayBeOctal()) {
      return x.meaning().equals(y.meaning());
    }
    return compare(flagAsNumber(a), flagAsNumber(b)) == 0;
  }

  private static Object flagAsNumber(Object value) {
    return Typed.meaningOf(value) instanceof Boolean flag ? (Object) (flag ? 1L : 0L) : value;
  }

  static int compare(Object a, Object b) {
    if (a instanceof String x && b instanceof String y) {
      return x.compareTo(y);
    }
    return exact(a).compareTo(exact(b));
  }

  private static BigDecimal exact(Object number) {
    return Typed.meaningOf(number) instanceof BigInteger large
        ? new BigDecimal(large)
        : new BigDecimal(Data.number(number).toString());
  }

  static boolean isIn(Object part, Object whole) {
    if (whole instanceof Map<?, ?> map) {
      return map.containsKey(Data.text(part));
    } else if (whole instanceof List<?> list) {
      return list.stream().anyMatch(item -> equal(part, Data.orNone(item)));
    }
    return Data.text(whole).contains(Data.text(part));
  }

  static Object concatenate(Object a, Object b) {
    StringBuilder text = new StringBuilder(Data.print(a));
    Data.append(text, Data.print(b));
    return text.toString();
  }

  static Object add(Object a, Object b) {
    if (a instanceof List) {
      List<Object> items = Data.items(a);
      items.addAll(Data.items(b));
      Data.checkSize(items.size());
      return items;
    } else if (a instanceof String || b instanceof String) {
      if ((isNumber(a) || isNumber(b))
          && Numbers.looksLikeOne(Data.text(a))
          && Numbers.looksLikeOne(Data.text(b))) {
        throw new Mistake(
            "+ has a number and digits that are text; use \"| int\" to add, or ~ to join");
      }
      return concatenate(Data.text(a), Data.text(b));
    }
    return calculate(a, b, Math::addExact, Double::sum);
  }

  /** In {@code 'n' ~ a + 1}, Jinja joins first, and then cannot add. */
  static Object addToJoined(Object joined, Object b) {
    if (isNumber(b)) {
      throw new Mistake("~ comes before +, which then has text and a number; put the sum in (...)");
    }
    return add(joined, b);
  }

  static Object negate(Object a) {
    return Data.number(a) instanceof Double fraction ? (Object) (-fraction) : subtract(0L, a);
  }

  static Object subtract(Object a, Object b) {
    return calculate(a, b, Math::subtractExact, (x, y) -> x - y);
  }

  private static Object multiply(Object a, Object b) {
    if (b instanceof String
        || (a instanceof String it && it.length() > 1 && Numbers.looksLikeOne(it))) {
      throw new Mistake("* has text; use \"| int\" to multiply, or TEXT * COUNT to repeat");
    } else if (a instanceof String text) {
      int times = Math.clamp(Data.whole(b), 0, Integer.MAX_VALUE);
      Data.checkLength((long) text.length() * times);
      return text.repeat(times);
    }
    return calculate(a, b, Math::multiplyExact, (x, y) -> x * y);
  }

  private static Object divide(Object a, Object b) {
    return calculate(Data.number(a).doubleValue(), b, Math::divideExact, (x, y) -> x / y);
  }

  static Object floorDivide(Object a, Object b) {
    return calculate(a, b, Math::floorDivExact, (x, y) -> Math.rint((x - floorMod(x, y)) / y));
  }

  static Object remainder(Object a, Object b) {
    if (a instanceof String text && text.contains("%")) {
      throw new Mistake("this operator does not format text; write TEXT | format(VALUES)");
    }
    return calculate(a, b, Math::floorMod, Operators::floorMod);
  }

  private static double floorMod(double x, double y) {
    double rest = x % y;
    return rest != 0 && (rest < 0) != (y < 0) ? rest + y : Math.copySign(rest, y);
  }

  static Object power(Object a, Object b) {
    Object base = compare(b, 0L) < 0 ? (Object) Data.number(a).doubleValue() : a;
    return calculate(base, b, (x, y) -> Math.powExact(x, Math.toIntExact(y)), Math::pow);
  }

  private static Object calculate(
      Object a, Object b, LongBinaryOperator whole, DoubleBinaryOperator fractional) {
    Number x = Data.number(a);
    Number y = Data.number(b);
    String impossible = "this divides by zero, or makes a number that is too large";
    if (x instanceof Long first && y instanceof Long second) {
      try {
        return whole.applyAsLong(first, second);
      } catch (ArithmeticException outOfRange) {
        throw new Mistake(impossible);
      }
    }
    double result = fractional.applyAsDouble(x.doubleValue(), y.doubleValue());
    if (!Double.isFinite(result)) {
      throw new Mistake(impossible);
    }
    return result;
  }

  static boolean isNumber(Object value) {
    return Typed.meaningOf(value) instanceof Number;
  }

  /** In Python, a flag is a number too. */
  static boolean isNumberOrFlag(Object value) {
    return isNumber(value) || Typed.meaningOf(value) instanceof Boolean;
  }

  private static boolean isScalar(Object value) {
    return !(value instanceof List || value instanceof Map || value instanceof Data.None);
  }
}
