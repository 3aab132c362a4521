package dev.tend.resource.mount;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The octal escapes with which fstab and mountinfo keep white space inside one field. */
final class OctalEscapes {
  private static final Pattern OCTAL = Pattern.compile("\\\\([01][0-7]{2})");
  private static final Pattern SPECIAL = Pattern.compile("[ \\t\\n\\\\]|^#");

  private OctalEscapes() {}

  static String encode(String field) {
    return SPECIAL
        .matcher(field)
        .replaceAll(it -> "\\\\%03o".formatted((int) it.group().charAt(0)));
  }

  static String decode(String field) {
    return OCTAL
        .matcher(field)
        .replaceAll(
            it -> Matcher.quoteReplacement(Character.toString(Integer.parseInt(it.group(1), 8))));
  }
}
