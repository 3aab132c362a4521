package dev.tend.gapi.yaml.syntax;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The tags that are evaluated after parsing. */
public enum YamlTag {
  ANSIBLE("!ansible"),
  /** Text with {@code {{ }}} among Ansible's variables. It is written without a tag. */
  ANSIBLE_TEMPLATE("a template"),
  BINARY("!!binary"),
  EXPR("!expr"),
  FACT("!fact"),
  REF("!ref"),
  SECRET("!secret"),
  TEMPLATE("!template"),
  TEXT("!text"),
  VAR("!var"),
  WORLD("!world");

  private final String spelling;

  YamlTag(String spelling) {
    this.spelling = spelling;
  }

  public String spelling() {
    return spelling;
  }

  static @Nullable YamlTag withSpelling(String spelling) {
    for (YamlTag tag : values()) {
      if (tag.spelling.equals(spelling) && tag != ANSIBLE_TEMPLATE) {
        return tag;
      }
    }
    return null;
  }

  static List<String> spellings() {
    return Arrays.stream(values())
        .filter(tag -> tag != ANSIBLE_TEMPLATE)
        .map(YamlTag::spelling)
        .toList();
  }
}
