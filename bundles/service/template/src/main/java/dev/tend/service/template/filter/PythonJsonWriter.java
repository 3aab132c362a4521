package dev.tend.service.template.filter;

import dev.tend.service.template.runtime.Conversions;
import dev.tend.service.template.runtime.NoneValue;
import dev.tend.service.template.runtime.Operators;
import dev.tend.service.template.runtime.SizeLimits;
import dev.tend.service.template.runtime.TypedScalar;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes JSON with the bytes that Python's {@code json} gives.
 *
 * @param margin what indents each level, or null if all is on one line
 */
record PythonJsonWriter(
    @Nullable String margin,
    String afterItem,
    String afterKey,
    boolean sortsKeys,
    boolean onlyAscii) {
  String write(Object value) {
    StringBuilder out = new StringBuilder();
    write(value, 0, out);
    return out.toString();
  }

  private void write(Object value, int depth, StringBuilder out) {
    if (!(value instanceof List || value instanceof Map)) {
      SizeLimits.append(out, scalar(value));
      return;
    }
    List<Object> items = Conversions.toList(value);
    if (value instanceof Map && sortsKeys) {
      items.sort(Operators.sortOrder(true));
    }
    out.append(value instanceof Map ? '{' : '[');
    String separator = "";
    for (Object item : items) {
      SizeLimits.append(out, separator);
      newLine(depth + 1, out);
      if (value instanceof Map<?, ?> map) {
        SizeLimits.append(out, quote(item.toString()) + afterKey);
        write(Conversions.valueFor(map, item), depth + 1, out);
      } else {
        write(item, depth + 1, out);
      }
      separator = afterItem;
    }
    if (!items.isEmpty()) {
      newLine(depth, out);
    }
    SizeLimits.append(out, value instanceof Map ? "}" : "]");
  }

  private String scalar(Object value) {
    if (value instanceof NoneValue none) {
      return none.equalsEmptyText() ? quote("") : "null";
    } else if (value instanceof TypedScalar typed) {
      // A number keeps its spelling if JSON allows that. One with a leading zero becomes text.
      String text = typed.text();
      if (text.matches("-?(0|[1-9][0-9]*)(\\.[0-9]+)?")) {
        return text;
      }
      return text.matches("[-+]?0[0-9].*|\\+.*") ? quote(text) : scalar(typed.meaning());
    } else if (value instanceof Boolean || (value instanceof Double it && !Double.isFinite(it))) {
      return value.toString();
    }
    return value instanceof Number ? Conversions.print(value) : quote(Conversions.print(value));
  }

  private void newLine(int depth, StringBuilder out) {
    if (margin != null) {
      SizeLimits.checkTextLength(out.length() + (long) margin.length() * depth);
      out.append('\n').repeat(margin, depth);
    }
  }

  private String quote(String text) {
    StringBuilder quoted = new StringBuilder("\"");
    for (int i = 0; i < text.length(); i++) {
      char next = text.charAt(i);
      int named = "\"\\\n\r\t\b\f".indexOf(next);
      if (named >= 0) {
        quoted.append('\\').append("\"\\nrtbf".charAt(named));
      } else if (next < ' ' || (next > '~' && onlyAscii)) {
        SizeLimits.append(quoted, "\\u%04x".formatted((int) next));
      } else {
        quoted.append(next);
      }
    }
    return quoted.append('"').toString();
  }
}
