package dev.tend.resource.augeas;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Path expressions for files whose program, unlike Augeas, ignores the case of keywords. */
final class KeywordPaths {
  private static final Set<String> LENSES = Set.of("Sshd.lns", "Ssh.lns", "Postgresql.lns");

  /** The nodes whose children are keywords, and not names that the user has chosen. */
  private static final Pattern BLOCK = Pattern.compile("(?i:Settings|Condition|Host)(\\[.*)?");

  private static final Pattern LABEL = Pattern.compile("([A-Za-z][\\w.-]*)(\\[.*)?");

  private KeywordPaths() {}

  /** The steps of a path: its parts between the slashes that lie outside brackets. */
  static List<String> steps(String path) {
    List<String> steps = new ArrayList<>();
    int start = path.startsWith("/") ? 1 : 0;
    int depth = 0;
    char quote = 0;
    boolean escaped = false;
    for (int at = start; at < path.length(); at++) {
      char each = path.charAt(at);
      if (escaped) {
        escaped = false;
      } else if (quote != 0) {
        quote = each == quote ? 0 : quote;
      } else if (each == '\\') {
        escaped = true;
      } else if (depth > 0 && (each == '"' || each == '\'')) {
        quote = each;
      } else if (each == '[' || each == ']') {
        depth += each == '[' ? 1 : -1;
      } else if (each == '/' && depth == 0) {
        steps.add(path.substring(start, at));
        start = at + 1;
      }
    }
    steps.add(path.substring(start));
    return steps;
  }

  /** A step that finds its keyword in any case. One that names no keyword stays as it is. */
  static String ignoringCase(String lens, List<String> steps, int index) {
    Matcher step = LABEL.matcher(steps.get(index));
    if (!LENSES.contains(lens)
        || !step.matches()
        || (index > 0 && !BLOCK.matcher(steps.get(index - 1)).matches())) {
      return steps.get(index);
    }
    return "*[label() =~ regexp('%s', 'i')]%s"
        .formatted(step.group(1).replace(".", "[.]"), step.group(2) == null ? "" : step.group(2));
  }
}
