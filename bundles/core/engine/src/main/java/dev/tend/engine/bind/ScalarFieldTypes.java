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
final class ScalarFieldTypes {
  private ScalarFieldTypes() {}

  abstract static class ScalarType implements FieldType {
    abstract @Nullable Object parse(Value.Text text, String field, BindingContext binding);

    abstract @Nullable Object placeholder();

    @Override
    public final @Nullable Object read(Value value, String field, BindingContext binding) {
      if (value instanceof Value.Text text) {
        return binding.isUnicode(text.text(), text.place(), field)
            ? parse(text, field, binding)
            : null;
      }
      return value instanceof Value.Reference
          ? placeholder()
          : binding.mismatch(value, field, describe());
    }

    /** An editor sees a tagged value as a string, so every scalar allows one. */
    @Override
    public Map<String, Object> schema() {
      return Map.of("type", List.of("string", "number", "boolean", "null"));
    }
  }

  static final class TextType extends ScalarType {
    @Override
    Object parse(Value.Text text, String field, BindingContext binding) {
      return text.text();
    }

    @Override
    Object placeholder() {
      return "(output)";
    }

    @Override
    public String describe() {
      return "text";
    }
  }

  /** The booleans of YAML 1.1. */
  static final class BooleanType extends ScalarType {
    @Override
    @Nullable Object parse(Value.Text text, String field, BindingContext binding) {
      return switch (text.text().strip().toLowerCase(Locale.ROOT)) {
        case "true", "yes", "y", "on" -> true;
        case "false", "no", "n", "off" -> false;
        default -> binding.mismatch(text, field, describe());
      };
    }

    @Override
    Object placeholder() {
      return false;
    }

    @Override
    public Object valueIfOmitted() {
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

  static final class IntegerType extends ScalarType {
    private final long min;
    private final long max;
    private final boolean narrow;

    IntegerType(long min, long max, boolean narrow) {
      this.min = min;
      this.max = max;
      this.narrow = narrow;
    }

    @Override
    @Nullable Object parse(Value.Text text, String field, BindingContext binding) {
      String digits = text.text().strip().replace("_", "");
      long number;
      try {
        number =
            digits.startsWith("0x")
                ? Long.parseLong(digits.substring(2), 16)
                : Long.parseLong(digits);
      } catch (NumberFormatException notANumber) {
        return binding.mismatch(text, field, describe());
      }
      return number < min || number > max
          ? binding.mismatch(text, field, "a whole number from " + min + " to " + max)
          : box(number);
    }

    @Override
    Object placeholder() {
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

  static final class DoubleType extends ScalarType {
    @Override
    @Nullable Object parse(Value.Text text, String field, BindingContext binding) {
      String number = text.text().strip().replace("_", "").toLowerCase(Locale.ROOT);
      if (number.equals(".inf") || number.equals("+.inf")) {
        return Double.POSITIVE_INFINITY;
      }
      // Java alone would also take "5d", "5f" and "NaN".
      return number.matches("[-+]?(\\d+\\.?\\d*|\\.\\d+)(e[-+]?\\d+)?")
          ? (Object) Double.parseDouble(number)
          : binding.mismatch(text, field, describe());
    }

    @Override
    Object placeholder() {
      return 1.0;
    }

    @Override
    public String describe() {
      return "a number";
    }
  }

  static final class PathType extends ScalarType {
    private final boolean nextToGraph;

    PathType(boolean nextToGraph) {
      this.nextToGraph = nextToGraph;
    }

    @Override
    @Nullable Object parse(Value.Text text, String field, BindingContext binding) {
      Path path;
      try {
        path = Path.of(text.text());
      } catch (InvalidPathException holdsNul) {
        return binding.mismatch(text, field, describe() + " without a NUL character");
      }
      if (path.isAbsolute()) {
        return path;
      }
      if (!nextToGraph || text.text().isEmpty()) {
        return binding.mismatch(text, field, describe());
      }
      String file = text.place().file();
      return file.isEmpty()
          ? path.toAbsolutePath()
          : Path.of(file).toAbsolutePath().resolveSibling(path);
    }

    @Override
    Object placeholder() {
      return Path.of("/(output)");
    }

    @Override
    public String describe() {
      return nextToGraph ? "a path" : "an absolute path";
    }
  }

  static final class EnumType extends ScalarType {
    private final Map<String, Object> constants = new LinkedHashMap<>();

    EnumType(Object[] constants) {
      for (Object constant : constants) {
        this.constants.put(((Enum<?>) constant).name().toLowerCase(Locale.ROOT), constant);
      }
    }

    @Override
    @Nullable Object parse(Value.Text text, String field, BindingContext binding) {
      Object constant = constants.get(text.text().strip().toLowerCase(Locale.ROOT));
      if (constant != null) {
        return constant;
      }
      if (text.secret() || Spelling.nearest(text.text(), constants.keySet()).isEmpty()) {
        return binding.mismatch(text, field, describe());
      }
      String hint = Spelling.hint(text.text(), constants.keySet());
      binding.report(text.place(), ": " + field + " cannot be \"" + text.text() + "\"" + hint);
      return null;
    }

    @Override
    Object placeholder() {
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
  static final class ParsedType extends ScalarType {
    private final Method method;

    ParsedType(Method method) {
      this.method = method;
      method.setAccessible(true);
    }

    @Override
    @Nullable Object parse(Value.Text text, String field, BindingContext binding) {
      try {
        return method.invoke(null, text.text());
      } catch (InvocationTargetException e) {
        String why = text.secret() ? "the secret given is not valid" : RecordType.causeOf(e);
        binding.report(text.place(), ": " + field + ": " + why);
        return null;
      } catch (IllegalAccessException e) {
        throw new IllegalArgumentException("cannot call " + method, e);
      }
    }

    @Override
    @Nullable Object placeholder() {
      return null;
    }

    @Override
    public String describe() {
      return "text";
    }
  }
}
