package dev.tend.service.template.filter;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tend.service.template.filter.YamlScalar.Style;
import dev.tend.service.template.runtime.Conversions;
import dev.tend.service.template.runtime.Operators;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes one YAML document with the bytes that Ansible gets from PyYAML on LibYAML. SnakeYAML folds
 * long text elsewhere, and quotes and escapes by other rules.
 */
final class YamlWriter {
  private static final int MAX_SIMPLE_KEY_BYTES = 128;

  private enum Position {
    ITEM,
    KEY,
    MAP_VALUE
  }

  private final YamlOutput out;
  private final @Nullable Boolean flowStyle;
  private final Style style;
  private final boolean sortsKeys;
  private boolean keepsLastLineBreaks;

  /** If the flow style is null, only collections of plain scalars are written in brackets. */
  YamlWriter(YamlOutput out, @Nullable Boolean flowStyle, Style style, boolean sortsKeys) {
    this.out = out;
    this.flowStyle = flowStyle;
    this.style = style;
    this.sortsKeys = sortsKeys;
  }

  String document(Object value, boolean marksStart, boolean marksEnd) {
    if (marksStart) {
      out.write("---");
    }
    node(value, Position.ITEM, false);
    out.startLine();
    return out + (marksEnd || keepsLastLineBreaks ? "...\n" : "");
  }

  private void node(Object value, Position position, boolean inFlow) {
    if (!isCollection(value)) {
      YamlScalar scalar = YamlScalar.of(value);
      Style chosen = scalar.write(out, style, inFlow, position == Position.KEY);
      // LibYAML marks the document's end if its last block scalar keeps blank lines.
      keepsLastLineBreaks = chosen.isBlock() ? scalar.endsInBlankLine() : keepsLastLineBreaks;
      return;
    }
    List<Object> items = Conversions.toList(value);
    // Python cannot order numbers beside text, and then leaves the keys as they are.
    if (value instanceof Map
        && sortsKeys
        && items.stream().map(Operators::isNumber).distinct().count() == 1) {
      items.sort(Operators.sortOrder(true));
    }
    if (inFlow || items.isEmpty() || prefersFlow(value)) {
      out.openBracket(value instanceof Map ? "{" : "[");
      out.indented(false, () -> flowItems(value, items));
      out.write(value instanceof Map ? "}" : "]");
    } else if (value instanceof List && position == Position.MAP_VALUE && !out.isInIndentation()) {
      blockItems(value, items);
    } else {
      out.indented(true, () -> blockItems(value, items));
    }
  }

  private boolean prefersFlow(Object collection) {
    if (flowStyle != null) {
      return flowStyle;
    }
    var parts = collection instanceof Map<?, ?> map ? map.values() : (List<?>) collection;
    return style == Style.PLAIN && parts.stream().noneMatch(YamlWriter::isCollection);
  }

  private void flowItems(Object collection, List<Object> items) {
    String separator = null;
    for (Object item : items) {
      if (separator != null) {
        out.write(separator);
      }
      separator = ",";
      wrapIfPastWidth();
      if (!(collection instanceof Map<?, ?> map)) {
        node(item, Position.ITEM, true);
        continue;
      } else if (isSimpleKey(item)) {
        node(item, Position.KEY, true);
        out.write(":");
      } else {
        out.writeApart("?");
        node(item, Position.ITEM, true);
        wrapIfPastWidth();
        out.writeApart(":");
      }
      node(Conversions.valueFor(map, item), Position.MAP_VALUE, true);
    }
  }

  private void wrapIfPastWidth() {
    if (out.isPastWidth()) {
      out.startLine();
    }
  }

  private void blockItems(Object collection, List<Object> items) {
    for (Object item : items) {
      out.startLine();
      if (!(collection instanceof Map<?, ?> map)) {
        out.writeMarker("-");
        node(item, Position.ITEM, false);
        continue;
      } else if (isSimpleKey(item)) {
        node(item, Position.KEY, false);
        out.write(":");
      } else {
        out.writeMarker("?");
        node(item, Position.ITEM, false);
        out.startLine();
        out.writeMarker(":");
      }
      node(Conversions.valueFor(map, item), Position.MAP_VALUE, false);
    }
  }

  private static boolean isSimpleKey(Object key) {
    YamlScalar scalar = YamlScalar.of(key);
    return !scalar.isMultiline() && scalar.text().getBytes(UTF_8).length <= MAX_SIMPLE_KEY_BYTES;
  }

  private static boolean isCollection(Object value) {
    return value instanceof List || value instanceof Map;
  }
}
