package dev.tend.service.template.runtime;

import dev.tend.service.template.runtime.TemplateCollections.Tuple;
import java.util.List;
import java.util.Map;

/** Writes a value as Python's {@code repr} does, which is how Jinja prints a list or a map. */
public final class PythonRepr {
  private final StringBuilder out = new StringBuilder();

  private PythonRepr() {}

  public static String of(Object value) {
    PythonRepr repr = new PythonRepr();
    repr.write(value);
    return repr.out.toString();
  }

  private void write(Object value) {
    if (value instanceof List || value instanceof Map) {
      writeAll(value);
    } else if (value instanceof NoneValue none) {
      SizeLimits.append(out, none.equalsEmptyText() ? "''" : "None");
    } else if (value instanceof OmittedValue && Dialect.isAnsible()) {
      SizeLimits.append(out, "Undefined");
    } else if (value instanceof String || value instanceof OmittedValue) {
      SizeLimits.append(out, quote(Conversions.print(value)));
    } else if (Dialect.isAnsible() && TypedScalar.meaningOf(value) instanceof Boolean flag) {
      SizeLimits.append(out, Conversions.print(flag));
    } else {
      SizeLimits.append(out, Conversions.print(value));
    }
  }

  private void writeAll(Object collection) {
    String brackets = collection instanceof Map ? "{}" : collection instanceof Tuple ? "()" : "[]";
    List<Object> items = Conversions.toList(collection);
    out.append(brackets.charAt(0));
    String separator = "";
    for (Object item : items) {
      out.append(separator);
      write(item);
      if (collection instanceof Map<?, ?> map) {
        out.append(": ");
        write(Conversions.valueFor(map, item));
      }
      separator = ", ";
    }
    boolean needsComma = collection instanceof Tuple && items.size() == 1;
    SizeLimits.append(out, (needsComma ? "," : "") + brackets.charAt(1));
  }

  private static String quote(String text) {
    char mark = text.contains("'") && !text.contains("\"") ? '"' : '\'';
    StringBuilder quoted = new StringBuilder().append(mark);
    for (int next : text.codePoints().toArray()) {
      int named = "\n\r\t".indexOf(next);
      if (next == mark || next == '\\' || named >= 0) {
        quoted.append('\\').append(named >= 0 ? "nrt".charAt(named) : (char) next);
      } else if (isPrintable(next)) {
        quoted.appendCodePoint(next);
      } else {
        quoted.append(escape(next));
      }
    }
    return quoted.append(mark).toString();
  }

  static String escape(int c) {
    return (c < 0x100 ? "\\x%02x" : c < 0x10000 ? "\\u%04x" : "\\U%08x").formatted(c);
  }

  private static boolean isPrintable(int c) {
    if (!Dialect.isAnsible()) {
      return !Character.isISOControl(c) && c != 0xa0;
    }
    return switch (Character.getType(c)) {
      case Character.CONTROL,
          Character.FORMAT,
          Character.SURROGATE,
          Character.PRIVATE_USE,
          Character.UNASSIGNED ->
          false;
      default -> c == ' ' || !Character.isSpaceChar(c);
    };
  }
}
