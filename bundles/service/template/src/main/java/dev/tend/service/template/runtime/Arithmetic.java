package dev.tend.service.template.runtime;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;

/** Python's calculations on numbers, in which a whole number does not overflow. */
public final class Arithmetic {
  private static final int MAX_BITS = 4096;

  private Arithmetic() {}

  /** Each number is a Long, a BigInteger or a Double, and so is the result. */
  public static Number calculate(String operator, Number a, Number b) {
    if (b.doubleValue() == 0 && (operator.startsWith("/") || operator.equals("%"))) {
      throw impossible();
    } else if (a instanceof Double
        || b instanceof Double
        || (operator.equals("**") && b.doubleValue() < 0)) {
      double result = withFractions(operator, a.doubleValue(), b.doubleValue());
      return Double.isFinite(a.doubleValue()) && Double.isFinite(b.doubleValue())
          ? finite(result)
          : result;
    } else if (operator.equals("/")) {
      return finite(quotient(big(a), big(b)));
    }
    BigInteger result = withWholeNumbers(operator, big(a), big(b));
    if (result.bitLength() > MAX_BITS) {
      throw impossible();
    }
    return PythonNumbers.narrow(result);
  }

  static BigInteger big(Number whole) {
    return whole instanceof BigInteger large ? large : BigInteger.valueOf(whole.longValue());
  }

  private static double quotient(BigInteger x, BigInteger y) {
    return x.signum() == 0 || (x.bitLength() <= 53 && y.bitLength() <= 53)
        ? x.doubleValue() / y.doubleValue()
        : new BigDecimal(x).divide(new BigDecimal(y), MathContext.DECIMAL128).doubleValue();
  }

  private static BigInteger withWholeNumbers(String operator, BigInteger x, BigInteger y) {
    return switch (operator) {
      case "+" -> x.add(y);
      case "-" -> x.subtract(y);
      case "*" -> x.multiply(y);
      case "%" -> floorMod(x, y);
      case "//" -> x.subtract(floorMod(x, y)).divide(y);
      default -> {
        if (y.bitLength() > 31 || (x.abs().bitLength() - 1) * y.longValue() > MAX_BITS) {
          throw impossible();
        }
        yield x.pow(y.intValue());
      }
    };
  }

  private static double withFractions(String operator, double x, double y) {
    return switch (operator) {
      case "+" -> x + y;
      case "-" -> x - y;
      case "*" -> x * y;
      case "/" -> x / y;
      case "%" -> floorMod(x, y);
      case "//" -> {
        double floor = Math.rint((x - floorMod(x, y)) / y);
        yield floor == 0 ? Math.copySign(0, x / y) : floor;
      }
      default -> Math.pow(x, y);
    };
  }

  private static BigInteger floorMod(BigInteger x, BigInteger y) {
    BigInteger rest = x.remainder(y);
    return rest.signum() * y.signum() < 0 ? rest.add(y) : rest;
  }

  private static double floorMod(double x, double y) {
    double rest = x % y;
    return rest != 0 && (rest < 0) != (y < 0) ? rest + y : Math.copySign(rest, y);
  }

  private static double finite(double result) {
    if (!Double.isFinite(result)) {
      throw impossible();
    }
    return result;
  }

  private static TemplateException impossible() {
    return new TemplateException("this divides by zero, or makes a number that is too large");
  }
}
