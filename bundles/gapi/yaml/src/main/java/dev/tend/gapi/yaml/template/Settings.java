package dev.tend.gapi.yaml.template;

import dev.tend.api.graph.Spelling;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How a template is written, which a first line that starts with {@code #jinja2:} may change. */
final class Settings {
  private static final Map<String, String> DEFAULTS =
      Map.of(
          "trim_blocks", "True",
          "lstrip_blocks", "False",
          "block_start_string", "{%",
          "block_end_string", "%}",
          "variable_start_string", "{{",
          "variable_end_string", "}}",
          "comment_start_string", "{#",
          "comment_end_string", "#}");
  private static final Pattern SETTING =
      Pattern.compile("\\s*(\\w+)\\s*:\\s*(\"?True\"?|False|'[^'\\\\]+'|\"[^\"\\\\]+\")\\s*");

  private final Map<String, String> values = new HashMap<>(DEFAULTS);
  private final int headerLength;

  Settings(String source) {
    if (!source.startsWith(Templates.HEADER)) {
      headerLength = 0;
      return;
    }
    int end = source.contains("\n") ? source.indexOf('\n') : source.length();
    headerLength = Math.min(end + 1, source.length());
    for (String setting : source.substring(Templates.HEADER.length(), end).split(",", -1)) {
      set(setting);
    }
  }

  private void set(String written) {
    Matcher setting = SETTING.matcher(written);
    if (!setting.matches()) {
      throw new Mistake("#jinja2: takes settings such as lstrip_blocks: True, between commas");
    }
    String name = setting.group(1);
    String value = setting.group(2).replaceAll("^['\"]|['\"]$", "");
    if (!DEFAULTS.containsKey(name)) {
      throw new Mistake(
          "#jinja2: has no setting \"" + name + "\"" + Spelling.hint(name, DEFAULTS.keySet()));
    }
    // To Ansible, "False" in quotes is true.
    if (name.endsWith("_blocks") && !value.equals("True") && !setting.group(2).equals("False")) {
      throw new Mistake("after #jinja2:, " + name + " is True or False, without quotes");
    }
    values.put(name, value);
  }

  /** How many characters the header has, with its line break. */
  int headerLength() {
    return headerLength;
  }

  boolean trimsBlocks() {
    return "True".equals(values.get("trim_blocks"));
  }

  boolean stripsBeforeBlocks() {
    return "True".equals(values.get("lstrip_blocks"));
  }

  /** What opens a "block", a "variable" or a "comment". */
  String start(String tag) {
    return values.getOrDefault(tag + "_start_string", "");
  }

  String end(String tag) {
    return values.getOrDefault(tag + "_end_string", "");
  }
}
