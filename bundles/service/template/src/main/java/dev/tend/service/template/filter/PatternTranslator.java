package dev.tend.service.template.filter;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Rewrites a regular expression of Python's for the JDK's engine. */
final class PatternTranslator {
  /**
   * An empty look-ahead. It starts each group, alternative and anchor, so that no pattern can try
   * many ways without an access to the text, which {@link BacktrackingMatcher} counts.
   */
  private static final String COUNTED = "(?=)";

  private static final String ESCAPE =
      "\\\\(?:0[0-7]{0,2}|[1-7][0-7]{2}|[1-9][0-9]?|U\\p{XDigit}{8}|[Npx]\\{[^}]*+}|.)";
  private static final Pattern SET_ITEM = Pattern.compile("(?s)" + ESCAPE + "|\\[:[a-z]+:]|.");
  private static final Pattern TOKEN =
      Pattern.compile(
          "(?s)(?<set>\\[\\^?+]?+(?:\\\\.|\\[:[a-z]+:]|[^]])*+])"
              + "|(?<comment>\\(\\?#[^)]*+\\))"
              + "|\\(\\?P=(?<reference>\\w+)\\)"
              + "|(?<capture>\\((?:\\?P?<(?<name>\\w+)>|(?!\\?)))"
              + "|\\(\\?(?<on>[aimsux]*)(?:-(?<off>[imsx]+))?[:)]"
              + "|\\(\\?(?:[=!>]|<[=!])|\\{(?:\\d+|\\d*,\\d*)}|"
              + ESCAPE
              + "|.");

  private record Modes(boolean multiline, boolean verbose) {}

  private final StringBuilder out = new StringBuilder();
  private final List<String> groupNames = new ArrayList<>(List.of(""));
  private final Deque<Modes> outerModes = new ArrayDeque<>();
  private Modes modes;

  private PatternTranslator(String pattern, boolean multiline) {
    modes = new Modes(multiline, false);
    Matcher token = TOKEN.matcher(pattern);
    int position = 0;
    while (token.find(position)) {
      position = token.end();
      if (modes.verbose() && token.group().equals("#")) {
        int lineEnd = pattern.indexOf('\n', position);
        position = lineEnd < 0 ? pattern.length() : lineEnd;
      } else if (token.group("comment") == null && !(modes.verbose() && token.group().isBlank())) {
        out.append(translate(token));
      }
    }
  }

  static String toJava(String pattern, boolean multiline) {
    return new PatternTranslator(pattern, multiline).out.toString();
  }

  /** The name of each group, by its number. It is empty for a group that has none. */
  static List<String> groupNames(String pattern) {
    return new PatternTranslator(pattern, false).groupNames;
  }

  private String translate(Matcher token) {
    String text = token.group();
    if (token.group("set") != null) {
      return set(text);
    } else if (token.group("reference") != null) {
      int number = groupNames.indexOf(token.group("reference"));
      return number < 0 ? text : counted("\\" + number);
    } else if (token.group("on") != null) {
      return flags(token.group("on"), token.group("off") == null ? "" : token.group("off"), text);
    } else if (token.group("capture") != null) {
      groupNames.add(token.group("name") == null ? "" : token.group("name"));
      outerModes.push(modes);
      return "(" + COUNTED;
    } else if (text.startsWith("(")) {
      outerModes.push(modes);
      return text + COUNTED;
    } else if (text.equals(")") && !outerModes.isEmpty()) {
      modes = outerModes.pop();
    }
    return switch (text) {
      case "|" -> "|" + COUNTED;
      case "^" -> counted(modes.multiline() ? "(?<![^\\n])" : "\\A");
      case "$" -> counted(modes.multiline() ? "(?![^\\n])" : "(?=\\n?\\z)");
      case "\\Z", "\\z" -> counted("\\z");
      case "\\A", "\\b", "\\B" -> counted(text);
      case "{" -> "\\{";
      default -> {
        if (text.matches("\\\\[1-9][0-9]?")) {
          boolean exists = Integer.parseInt(text.substring(1)) < groupNames.size();
          // The JDK would let a reference to no group pass, so it gets an invalid one.
          yield exists ? counted(text) : "\\k";
        }
        yield text.startsWith("{,") ? "{0" + text.substring(1) : character(text);
      }
    };
  }

  private static String counted(String atom) {
    return "(?:" + COUNTED + atom + ")";
  }

  private String flags(String on, String off, String token) {
    boolean opensGroup = token.endsWith(":");
    if (opensGroup) {
      outerModes.push(modes);
    }
    modes =
        new Modes(
            on.contains("m") || (modes.multiline() && !off.contains("m")),
            on.contains("x") || (modes.verbose() && !off.contains("x")));
    String disabled = off.replaceAll("[mx]", "") + (on.contains("a") ? "U" : "");
    return "(?" + on.replaceAll("[amux]", "") + "-" + disabled + (opensGroup ? ":" + COUNTED : ")");
  }

  /** To the JDK, {@code [} and {@code &&} in a set are operators. */
  private static String set(String text) {
    int start = text.startsWith("[^") ? 2 : 1;
    StringBuilder set = new StringBuilder(text.substring(0, start));
    for (Matcher item = SET_ITEM.matcher(text).region(start, text.length() - 1); item.find(); ) {
      String next = item.group();
      set.append(
          switch (next) {
            case "[", "]", "&" -> "\\" + next;
            case "\\b" -> "\\x08";
            case "[:word:]" -> "\\w";
            default ->
                next.startsWith("[:")
                    ? "\\p{" + next.substring(2, next.length() - 2) + "}"
                    : character(next);
          });
    }
    return set + "]";
  }

  private static String character(String token) {
    if (token.matches("\\\\[0-7]+")) {
      return "\\x{" + Integer.toHexString(Integer.parseInt(token.substring(1), 8)) + "}";
    } else if (token.startsWith("\\U")) {
      return "\\x{" + token.substring(2) + "}";
    } else if (token.matches("\\\\[GQEcRXhHVe]")) {
      // Python has none of these, so they become an escape that the JDK lacks too.
      return "\\y";
    }
    return token.equals("\\v") ? "\\x0b" : token;
  }
}
