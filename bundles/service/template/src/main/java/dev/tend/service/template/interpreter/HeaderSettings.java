package dev.tend.service.template.interpreter;

import dev.tend.api.graph.Spelling;
import dev.tend.service.template.runtime.TemplateException;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** How a template is written, which a first line that starts with {@code #jinja2:} may change. */
public final class HeaderSettings {
  public static final String PREFIX = "#jinja2:";

  /** The three sorts of tag, with the names that Jinja's settings give them. */
  enum TagType {
    BLOCK,
    VARIABLE,
    COMMENT
  }

  private static final List<TagType> TAG_TYPES = List.of(TagType.values());
  private static final Map<String, String> DEFAULTS =
      Map.of(
          "trim_blocks", "True",
          "lstrip_blocks", "False",
          "keep_trailing_newline", "False",
          "newline_sequence", "\n",
          "block_start_string", "{%",
          "block_end_string", "%}",
          "variable_start_string", "{{",
          "variable_end_string", "}}",
          "comment_start_string", "{#",
          "comment_end_string", "#}");

  static final HeaderSettings USUAL = new HeaderSettings("");

  private final Map<String, String> values = new HashMap<>(DEFAULTS);
  private final Map<TagType, String> starts = new EnumMap<>(TagType.class);
  private final String header;

  HeaderSettings(String source) {
    header = source.startsWith(PREFIX) ? source.split("\n", 2)[0] : "";
    if (!header.isEmpty()) {
      List.of(header.substring(PREFIX.length()).split(",", -1)).forEach(this::set);
    }
    for (TagType type : TAG_TYPES) {
      starts.put(type, delimiter(type, "_start_string"));
    }
  }

  private void set(String written) {
    Matcher setting =
        Pattern.compile("\\s*(\\w+)\\s*:\\s*(True|False|'[^']+'|\"[^\"]+\")\\s*").matcher(written);
    if (!setting.matches()) {
      throw new TemplateException(
          "#jinja2: takes settings such as lstrip_blocks: True, between commas");
    }
    String name = setting.group(1);
    String value = setting.group(2);
    if (!DEFAULTS.containsKey(name)) {
      throw new TemplateException(
          "#jinja2: has no setting \"" + name + "\"" + Spelling.hint(name, DEFAULTS.keySet()));
    }
    // To Ansible, any text in quotes is true, even "False".
    boolean isText = name.endsWith("_string") || name.equals("newline_sequence");
    values.put(name, isText ? ExpressionLexer.tokenize(value).getFirst().text() : value);
    if (!List.of("\n", "\r\n", "\r").contains(lineBreak())) {
      throw new TemplateException("after #jinja2:, newline_sequence is '\\n', '\\r\\n' or '\\r'");
    }
  }

  /** How many characters the header has, with its line break. */
  int headerLength() {
    return header.isEmpty() ? 0 : header.length() + 1;
  }

  String header() {
    return header;
  }

  boolean trimsBlocks() {
    return !"False".equals(values.get("trim_blocks"));
  }

  boolean stripsBeforeBlocks() {
    return !"False".equals(values.get("lstrip_blocks"));
  }

  boolean keepsLastLineBreak() {
    return !"False".equals(values.get("keep_trailing_newline"));
  }

  /** What each line of the template's own text ends in. */
  String lineBreak() {
    return values.getOrDefault("newline_sequence", "\n");
  }

  /** The tag that opens at an index, if one does. Of two that fit, the longer delimiter wins. */
  @Nullable TagType tagStartingAt(String source, int index) {
    TagType found = null;
    for (TagType type : TAG_TYPES) {
      if (source.startsWith(startOf(type), index)
          && (found == null || startOf(type).length() > startOf(found).length())) {
        found = type;
      }
    }
    return found;
  }

  String startOf(TagType type) {
    return starts.getOrDefault(type, "");
  }

  String endOf(TagType type) {
    return delimiter(type, "_end_string");
  }

  private String delimiter(TagType type, String suffix) {
    return values.getOrDefault(type.name().toLowerCase(Locale.ROOT) + suffix, "");
  }
}
