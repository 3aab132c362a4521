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

  interface ScalarType extends FieldType {
    @Nullable Object parse(Value.Text text, String field, BindingContext binding);

    /** The value that a reference has until its output exists, or null if no value would do. */
    @Nullable Object placeholder();

    @Override
    default @Nullable Object read(Value value, String field, BindingContext binding) {
      if (value instanceof Value.Text text) {
        return binding.isUnicode(text.text(), text.place(), field)
            ? parse(text, field, binding)
            : null;
      }
      return value instanceof Value.Reference
          ? placeholder()
          : binding.mismatch(value, field, describe());
    }

    /** An editor takes a tagged value, such as {@code !var x}, for a string, so all allow one. */
    @Override
    default Map<String, Object> schema() {
      return Map.of("type", List.of("string", "number", "boolean", "null"));
    }
  }

  record TextType() implements ScalarType {
    @Override
    public Object parse(Value.Text text, String field, BindingContext binding) {
      return text.text();
    }

    @Override
    public Object placeholder() {
      return "(output)";
    }

    @Override
    public String describe() {
      return "text";
    }
  }

  /** The booleans of YAML 1.1. */
  record BooleanType() implements ScalarType {
    @Override
    public @Nullable Object parse(Value.Text text, String field, BindingContext binding) {
      return switch (text.text().strip().toLowerCase(Locale.ROOT)) {
        case "true", "yes", "y", "on" -> true;
        case "false", "no", "n", "off" -> false;
        default -> binding.mismatch(text, field, describe());
      };
    }

    @Override
    public Object placeholder() {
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

  record IntegerType(long min, long max, boolean isInt) implements ScalarType {

    @Override
    public @Nullable Object parse(Value.Text text, String field, BindingContext binding) {
      String digits = text.text().strip().replace("_", "");
      long number;
      try {
        number =
            digits.startsWith("0x")
                ? Long.parseLong(digits.substring(2), 16)
                : Long.parseLong(digits);
      } catch (NumberFormatException _) {
        return binding.mismatch(text, field, describe());
      }
      return number < min || number > max
          ? binding.mismatch(text, field, "a whole number from " + min + " to " + max)
          : box(number);
    }

    @Override
    public Object placeholder() {
      return box(Math.clamp(1L, min, max));
    }

    private Object box(long number) {
      if (isInt) {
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

  record DoubleType() implements ScalarType {
    @Override
    public @Nullable Object parse(Value.Text text, String field, BindingContext binding) {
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
    public Object placeholder() {
      return 1.0;
    }

    @Override
    public String describe() {
      return "a number";
    }
  }

  /** A relative path is allowed only if it is next to the graph, where it then starts. */
  record PathType(boolean nextToGraph) implements ScalarType {

    @Override
    public @Nullable Object parse(Value.Text text, String field, BindingContext binding) {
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
    public Object placeholder() {
      return Path.of("/(output)");
    }

    @Override
    public String describe() {
      return nextToGraph ? "a path" : "an absolute path";
    }
  }

  static final class EnumType implements ScalarType {
    private final Map<String, Object> constants = new LinkedHashMap<>();

    EnumType(Object[] constants) {
      for (Object constant : constants) {
        this.constants.put(((Enum<?>) constant).name().toLowerCase(Locale.ROOT), constant);
      }
    }

    @Override
    public @Nullable Object parse(Value.Text text, String field, BindingContext binding) {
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
    public Object placeholder() {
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
  record ParsedType(Method method) implements ScalarType {

    @Override
    public @Nullable Object parse(Value.Text text, String field, BindingContext binding) {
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
    public @Nullable Object placeholder() {
      return null;
    }

    @Override
    public String describe() {
      return "text";
    }
  }
}
