package dev.tend.engine.bind;

import dev.tend.api.graph.Spelling;
import dev.tend.api.graph.Value;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The field types that read one scalar. */
final class Scalars {
  private Scalars() {}

  abstract static class Scalar implements FieldType {
    abstract @Nullable Object parse(Value.Text text, String field, Reading reading);

    abstract @Nullable Object standIn();

    @Override
    public final @Nullable Object read(Value value, String field, Reading reading) {
      if (value instanceof Value.Text text) {
        return reading.isUnicode(text.text(), text.place(), field)
            ? parse(text, field, reading)
            : null;
      }
      return value instanceof Value.Reference
          ? standIn()
          : reading.mismatch(value, field, describe());
    }

    /** An editor sees a tagged value as a string, so every scalar allows one. */
    @Override
    public Map<String, Object> schema() {
      return Map.of("type", List.of("string", "number", "boolean", "null"));
    }
  }

  static final class Words extends Scalar {
    @Override
    Object parse(Value.Text text, String field, Reading reading) {
      return text.text();
    }

    @Override
    Object standIn() {
      return "(output)";
    }

    @Override
    public String describe() {
      return "text";
    }
  }

  /** The booleans of YAML 1.1. */
  static final class Flag extends Scalar {
    @Override
    @Nullable Object parse(Value.Text text, String field, Reading reading) {
      return switch (text.text().strip().toLowerCase(Locale.ROOT)) {
        case "true", "yes", "y", "on" -> true;
        case "false", "no", "n", "off" -> false;
        default -> reading.mismatch(text, field, describe());
      };
    }

    @Override
    Object standIn() {
      return false;
    }

    @Override
    public Object absent() {
      return false;
    }

    @Override
    public String describe() {
      return "true or false";
    }

    @Override
    public Map<String, Object> schema() {
      return Map.of("type", List.of("boolean", "string", "null"));
    }
  }

  static final class Whole extends Scalar {
    private final long min;
    private final long max;
    private final boolean narrow;

    Whole(long min, long max, boolean narrow) {
      this.min = min;
      this.max = max;
      this.narrow = narrow;
    }

    @Override
    @Nullable Object parse(Value.Text text, String field, Reading reading) {
      String digits = text.text().strip().replace("_", "");
      long number;
      try {
        number =
            digits.startsWith("0x")
                ? Long.parseLong(digits.substring(2), 16)
                : Long.parseLong(digits);
      } catch (NumberFormatException notANumber) {
        return reading.mismatch(text, field, describe());
      }
      return number < min || number > max
          ? reading.mismatch(text, field, "a whole number from " + min + " to " + max)
          : box(number);
    }

    @Override
    Object standIn() {
      return box(Math.clamp(1L, min, max));
    }

    private Object box(long number) {
      if (narrow) {
        return (int) number;
      }
      return number;
    }

    @Override
    public String describe() {
      return "a whole number"
          + (min > Integer.MIN_VALUE ? " from " + min : "")
          + (max < Integer.MAX_VALUE ? " up to " + max : "");
    }

    @Override
    public Map<String, Object> schema() {
      return Map.of("type", List.of("integer", "string", "null"), "minimum", min, "maximum", max);
    }
  }

  static final class Real extends Scalar {
    @Override
    @Nullable Object parse(Value.Text text, String field, Reading reading) {
      String number = text.text().strip().replace("_", "").toLowerCase(Locale.ROOT);
      if (number.equals(".inf") || number.equals("+.inf")) {
        return Double.POSITIVE_INFINITY;
      }
      // Java alone would also take "5d", "5f" and "NaN".
      return number.matches("[-+]?(\\d+\\.?\\d*|\\.\\d+)(e[-+]?\\d+)?")
          ? (Object) Double.parseDouble(number)
          : reading.mismatch(text, field, describe());
    }

    @Override
    Object standIn() {
      return 1.0;
    }

    @Override
    public String describe() {
      return "a number";
    }
  }

  static final class Location extends Scalar {
    private final boolean nextToGraph;

    Location(boolean nextToGraph) {
      this.nextToGraph = nextToGraph;
    }

    @Override
    @Nullable Object parse(Value.Text text, String field, Reading reading) {
      Path path;
      try {
        path = Path.of(text.text());
      } catch (InvalidPathException holdsNul) {
        return reading.mismatch(text, field, describe() + " without a NUL character");
      }
      if (path.isAbsolute()) {
        return path;
      }
      if (!nextToGraph || text.text().isEmpty()) {
        return reading.mismatch(text, field, describe());
      }
      String file = text.place().file();
      return file.isEmpty()
          ? path.toAbsolutePath()
          : Path.of(file).toAbsolutePath().resolveSibling(path);
    }

    @Override
    Object standIn() {
      return Path.of("/(output)");
    }

    @Override
    public String describe() {
      return nextToGraph ? "a path" : "an absolute path";
    }
  }

  static final class Choice extends Scalar {
    private final Map<String, Object> constants = new LinkedHashMap<>();

    Choice(Object[] constants) {
      for (Object constant : constants) {
        this.constants.put(((Enum<?>) constant).name().toLowerCase(Locale.ROOT), constant);
      }
    }

    @Override
    @Nullable Object parse(Value.Text text, String field, Reading reading) {
      Object constant = constants.get(text.text().strip().toLowerCase(Locale.ROOT));
      if (constant != null) {
        return constant;
      }
      if (text.secret() || Spelling.nearest(text.text(), constants.keySet()).isEmpty()) {
        return reading.mismatch(text, field, describe());
      }
      String hint = Spelling.hint(text.text(), constants.keySet());
      reading.report(text.place(), ": " + field + " cannot be \"" + text.text() + "\"" + hint);
      return null;
    }

    @Override
    Object standIn() {
      return constants.values().iterator().next();
    }

    @Override
    public String describe() {
      List<String> names = new ArrayList<>(constants.keySet());
      String last = names.removeLast();
      return names.isEmpty() ? last : String.join(", ", names) + " or " + last;
    }

    @Override
    public Map<String, Object> schema() {
      return Map.of("enum", List.copyOf(constants.keySet()));
    }
  }

  /** A kind's own type, read by its {@code parse} method. */
  static final class Parsed extends Scalar {
    private final Method method;

    Parsed(Method method) {
      this.method = method;
      method.setAccessible(true);
    }

    @Override
    @Nullable Object parse(Value.Text text, String field, Reading reading) {
      try {
        return method.invoke(null, text.text());
      } catch (InvocationTargetException e) {
        String why = text.secret() ? "the secret given is not valid" : RecordType.causeOf(e);
        reading.report(text.place(), ": " + field + ": " + why);
        return null;
      } catch (IllegalAccessException e) {
        throw new IllegalArgumentException("cannot call " + method, e);
      }
    }

    @Override
    @Nullable Object standIn() {
      return null;
    }

    @Override
    public String describe() {
      return "text";
    }
  }
}
