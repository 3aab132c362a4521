package dev.tend.service.template.filter;

import dev.tend.service.template.runtime.Conversions;
import dev.tend.service.template.runtime.Operators;
import dev.tend.service.template.runtime.PythonRepr;
import dev.tend.service.template.runtime.PythonText;
import dev.tend.service.template.runtime.RenderState;
import dev.tend.service.template.runtime.SizeLimits;
import dev.tend.service.template.runtime.TemplateCollections.Tuple;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The filter {@code pprint}: Python's notation with sorted keys, broken to fit in 80 columns. */
final class PrettyPrinter {
  private static final int WIDTH = 80;

  private final StringBuilder out = new StringBuilder();
  private final RenderState state;

  private PrettyPrinter(RenderState state) {
    this.state = state;
  }

  static String print(Object value, RenderState state) {
    PrettyPrinter printer = new PrettyPrinter(state);
    if (value instanceof String text && PythonText.length(PythonRepr.of(text)) > WIDTH) {
      boolean severalLines = printer.writeText(text, 1, 1);
      return severalLines ? "(" + printer.out + ")" : printer.out.toString();
    }
    printer.write(printer.withSortedKeys(value), 0, 0);
    return printer.out.toString();
  }

  private Object withSortedKeys(Object value) {
    state.countSteps(1);
    if (value instanceof Map<?, ?> map) {
      List<Object> keys = Conversions.toList(map);
      keys.sort(Operators.sortOrder(true));
      Map<String, Object> sorted = new LinkedHashMap<>();
      keys.forEach(
          key -> sorted.put(key.toString(), withSortedKeys(Conversions.valueFor(map, key))));
      return sorted;
    } else if (value instanceof List) {
      List<Object> items = Conversions.toList(value);
      items.replaceAll(this::withSortedKeys);
      return value instanceof Tuple ? new Tuple(items) : items;
    }
    return value;
  }

  /** The value starts in that column, and so many brackets and commas will follow it. */
  private void write(Object value, int column, int following) {
    String oneLine = PythonRepr.of(value);
    state.countResult(oneLine);
    boolean fits = column + PythonText.length(oneLine) + following <= WIDTH;
    if (!fits && value instanceof String text && !text.isEmpty()) {
      writeText(text, column, following);
    } else if (!fits && (value instanceof List || value instanceof Map)) {
      writeItems(value, column, following);
    } else {
      SizeLimits.append(out, oneLine);
    }
  }

  private void writeItems(Object collection, int column, int following) {
    List<Object> items = Conversions.toList(collection);
    String tuple = items.size() == 1 ? "(,)" : "()";
    String brackets = collection instanceof Map ? "{}" : collection instanceof Tuple ? tuple : "[]";
    out.append(brackets.charAt(0));
    for (int i = 0; i < items.size(); i++) {
      SizeLimits.append(out, i == 0 ? "" : ",\n" + " ".repeat(column + 1));
      int after = i == items.size() - 1 ? following + brackets.length() - 1 : 1;
      if (collection instanceof Map<?, ?> map) {
        String key = PythonRepr.of(items.get(i)) + ": ";
        out.append(key);
        write(Conversions.valueFor(map, items.get(i)), column + 1 + PythonText.length(key), after);
      } else {
        write(items.get(i), column + 1, after);
      }
    }
    out.append(brackets.substring(1));
  }

  /** Writes adjacent literals, each of whole words from one line. True if there are several. */
  private boolean writeText(String text, int column, int following) {
    List<String> literals = new ArrayList<>();
    String[] lines = text.split("(?<=[\\n-\\r\\x1c-\\x1e\\x85\\u2028\\u2029])(?!(?<=\\r)\\n)", 0);
    for (int i = 0; i < lines.length; i++) {
      String[] words = lines[i].split("(?U)(?<=\\s)(?=\\S)", 0);
      String literal = "";
      for (int j = 0; j < words.length; j++) {
        state.countSteps(1);
        boolean last = i == lines.length - 1 && j == words.length - 1;
        int room = WIDTH - column - (last ? following : 0);
        if (!literal.isEmpty() && PythonText.length(PythonRepr.of(literal + words[j])) > room) {
          literals.add(literal);
          literal = "";
        }
        literal += words[j];
      }
      literals.add(literal);
    }
    for (int i = 0; i < literals.size(); i++) {
      SizeLimits.append(
          out, (i == 0 ? "" : "\n" + " ".repeat(column)) + PythonRepr.of(literals.get(i)));
    }
    return literals.size() > 1;
  }
}
