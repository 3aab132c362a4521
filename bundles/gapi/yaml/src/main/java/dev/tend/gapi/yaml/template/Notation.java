package dev.tend.gapi.yaml.template;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.util.List;
import java.util.Map;

/** Writes lists and maps as Jinja prints them, or as JSON, spaced as Python spaces it. */
final class Notation {
  private final StringBuilder out = new StringBuilder();
  private final boolean json;
  private final int indent;

  private Notation(boolean json, int indent) {
    this.json = json;
    this.indent = indent;
  }

  static String python(Object value) {
    return new Notation(false, 0).write(value, 0).out.toString();
  }

  /** With an indent of 0, all is on one line. */
  static String json(Object value, long indent) {
    return new Notation(true, Math.clamp(indent, 0, 100)).write(value, 0).out.toString();
  }

  private Notation write(Object value, int depth) {
    if (value instanceof List || value instanceof Map) {
      writeAll(value, depth);
    } else if (value instanceof Data.None) {
      Data.append(out, json ? "null" : "None");
    } else if (value instanceof Typed(_, Boolean flag) && json) {
      Data.append(out, flag.toString());
    } else if (value instanceof String || (json && isNoJsonNumber(value))) {
      Data.append(out, quote(value.toString()));
    } else {
      Data.append(out, Data.print(value));
    }
    return this;
  }

  private static boolean isNoJsonNumber(Object value) {
    return value instanceof Typed typed && !typed.text().matches("-?(0|[1-9][0-9]*)(\\.[0-9]+)?");
  }

  private void writeAll(Object collection, int depth) {
    out.append(collection instanceof Map ? '{' : '[');
    String separator = "";
    for (Object item : Data.items(collection)) {
      out.append(separator);
      newLine(depth + 1);
      write(item, depth + 1);
      if (collection instanceof Map<?, ?> map) {
        out.append(": ");
        write(Data.orNone(map.get(item)), depth + 1);
      }
      separator = indent > 0 ? "," : ", ";
    }
    if (!separator.isEmpty()) {
      newLine(depth);
    }
    Data.append(out, collection instanceof Map ? "}" : "]");
  }

  private void newLine(int depth) {
    if (indent > 0) {
      out.append('\n').repeat(' ', indent * depth);
    }
  }

  private String quote(String text) {
    return json
        ? '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"'
        : "'" + text.replace("\\", "\\\\").replace("'", "\\'").replace("\n", "\\n") + "'";
  }
}
