package dev.tend.service.template.runtime;

import dev.tend.service.template.runtime.TemplateCollections.Tuple;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes lists and maps as Jinja prints them, or as JSON, spaced as Python spaces it. */
final class ValueSerializer {
  /**
   * How JSON is laid out.
   *
   * @param indent if negative, all is on one line
   */
  record JsonLayout(int indent, boolean sortsKeys, boolean onlyAscii) {}

  private final StringBuilder out = new StringBuilder();
  private final @Nullable JsonLayout json;
  private final int indent;

  private ValueSerializer(@Nullable JsonLayout json) {
    this.json = json;
    this.indent = json == null ? -1 : json.indent();
  }

  static String toPython(Object value) {
    return new ValueSerializer(null).write(value, 0).out.toString();
  }

  static String toJson(Object value, JsonLayout layout) {
    return new ValueSerializer(layout).write(value, 0).out.toString();
  }

  private ValueSerializer write(Object value, int depth) {
    if (value instanceof List || value instanceof Map) {
      writeAll(value, depth);
    } else if (value instanceof NoneValue none) {
      SizeLimits.append(out, none.equalsEmptyText() ? quote("") : json == null ? "None" : "null");
    } else if (value instanceof TypedScalar typed && json != null) {
      SizeLimits.append(out, inJson(typed));
    } else if (value instanceof String || value instanceof OmittedValue) {
      SizeLimits.append(out, quote(Conversions.print(value)));
    } else {
      SizeLimits.append(out, Conversions.print(value));
    }
    return this;
  }

  /** A number keeps its spelling if JSON allows that. One with a leading zero becomes text. */
  private String inJson(TypedScalar typed) {
    String text = typed.text();
    if (text.matches("-?(0|[1-9][0-9]*)(\\.[0-9]+)?")) {
      return text;
    }
    return text.matches("[-+]?0[0-9].*|\\+.*") ? quote(text) : Conversions.print(typed.meaning());
  }

  private void writeAll(Object collection, int depth) {
    boolean tuple = collection instanceof Tuple && json == null;
    String brackets = collection instanceof Map ? "{}" : tuple ? "()" : "[]";
    List<Object> items = Conversions.toList(collection);
    if (collection instanceof Map && json != null && json.sortsKeys()) {
      items.sort(Operators.sortOrder(true));
    }
    out.append(brackets.charAt(0));
    String separator = "";
    for (Object item : items) {
      out.append(separator);
      newLine(depth + 1);
      if (collection instanceof Map<?, ?> map) {
        write(json == null ? item : item.toString(), depth + 1);
        out.append(": ");
        write(Conversions.valueFor(map, item), depth + 1);
      } else {
        write(item, depth + 1);
      }
      separator = indent >= 0 ? "," : ", ";
    }
    if (!items.isEmpty()) {
      newLine(depth);
    }
    SizeLimits.append(out, (tuple && items.size() == 1 ? "," : "") + brackets.charAt(1));
  }

  private void newLine(int depth) {
    if (indent >= 0) {
      out.append('\n').repeat(' ', indent * depth);
    }
  }

  private String quote(String text) {
    char mark = json != null || (text.contains("'") && !text.contains("\"")) ? '"' : '\'';
    StringBuilder quoted = new StringBuilder().append(mark);
    for (int i = 0; i < text.length(); i++) {
      char next = text.charAt(i);
      int named = (json == null ? "\n\r\t" : "\n\r\t\b\f").indexOf(next);
      if (next == mark || next == '\\' || named >= 0) {
        quoted.append('\\').append(named >= 0 ? "nrtbf".charAt(named) : next);
      } else if (json == null && (Character.isISOControl(next) || next == 0xa0)) {
        quoted.append("\\x%02x".formatted((int) next));
      } else if (json != null && (next < ' ' || (next > '~' && json.onlyAscii()))) {
        quoted.append("\\u%04x".formatted((int) next));
      } else {
        quoted.append(next);
      }
    }
    return quoted.append(mark).toString();
  }
}
