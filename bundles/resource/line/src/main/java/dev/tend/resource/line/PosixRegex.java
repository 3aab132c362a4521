package dev.tend.resource.line;

import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/**
 * Compiles a regular expression of Java, translating the character classes of POSIX, which Java
 * would misread.
 */
final class PosixRegex {
  private static final Map<String, String> CLASSES =
      Map.ofEntries(
          Map.entry("alnum", "IsAlnum"),
          Map.entry("alpha", "IsAlphabetic"),
          Map.entry("ascii", "ASCII"),
          Map.entry("blank", "Blank"),
          Map.entry("cntrl", "Cntrl"),
          Map.entry("digit", "Digit"),
          Map.entry("graph", "IsGraph"),
          Map.entry("lower", "IsLowercase"),
          Map.entry("print", "IsPrint"),
          Map.entry("punct", "Punct"),
          Map.entry("space", "Space"),
          Map.entry("upper", "IsUppercase"),
          Map.entry("word", "IsWord"),
          Map.entry("xdigit", "XDigit"));

  /** Quoted text, an escape, a POSIX class, or a bracket. A ] that comes first means itself. */
  private static final Pattern TOKEN =
      Pattern.compile(
          "\\\\Q.*?(?:\\\\E|\\z)|\\\\.|\\[:(?<not>\\^?)(?<name>[a-z]+):]|(?<open>\\[\\^?]?)|(?<close>])",
          Pattern.DOTALL);

  private PosixRegex() {}

  static Pattern compile(String expression) {
    StringBuilder java = new StringBuilder();
    Matcher token = TOKEN.matcher(expression);
    int depth = 0;
    while (token.find()) {
      String name = token.group("name");
      if (token.group("open") != null) {
        depth++;
      } else if (token.group("close") != null && depth > 0) {
        depth--;
      } else if (name != null) {
        if (depth == 0 || !CLASSES.containsKey(name)) {
          throw new PatternSyntaxException(
              "a POSIX class is written like [[:space:]]", expression, token.start());
        }
        String sign = token.group("not").isEmpty() ? "p" : "P";
        token.appendReplacement(java, "\\\\" + sign + "{" + CLASSES.get(name) + "}");
      }
    }
    return Pattern.compile(token.appendTail(java).toString(), Pattern.UNIX_LINES);
  }
}
