package dev.tend.service.template.runtime;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Regular expressions. RE2 takes time in proportion to the text, whatever the pattern. */
final class RegexFilters {
  private static final String WORD_CHARACTERS = "\\pL\\pN_";
  private static final java.util.regex.Pattern ESCAPE =
      java.util.regex.Pattern.compile("(?s)\\\\(?:g<(\\w+)>|([1-9][0-9]?)|(.))");

  private RegexFilters() {}

  static void addTo(BuiltinTable filters) {
    filters.add("regex_replace", RegexFilters::replace);
    filters.add("regex_search", RegexFilters::search);
  }

  static Matcher matcher(Invocation call, String pattern) {
    boolean ignoreCase = call.flag("ignorecase");
    boolean multiline = call.flag("multiline");
    try {
      return Pattern.compile(
              translate(pattern, call.text(), multiline || pattern.matches("(?s)\\(\\?\\w*m.*")),
              (ignoreCase ? Pattern.CASE_INSENSITIVE : 0) | (multiline ? Pattern.MULTILINE : 0))
          .matcher(call.text());
    } catch (PatternSyntaxException malformed) {
      throw new TemplateException(
          call.name() + " needs a valid RE2 pattern, which has no look-arounds");
    }
  }

  /** Translates a Python pattern into RE2's syntax, and refuses what RE2 would read differently. */
  private static String translate(String pattern, String text, boolean multiline) {
    boolean hasNonAsciiWords =
        text.codePoints().anyMatch(c -> c > 127 && Character.isLetterOrDigit(c));
    StringBuilder result = new StringBuilder();
    boolean inSet = false;
    for (int i = 0; i < pattern.length(); i++) {
      boolean escaped = pattern.charAt(i) == '\\' && i + 1 < pattern.length();
      String next = escaped ? pattern.substring(i, ++i + 1) : pattern.substring(i, i + 1);
      inSet = next.equals("[") || (inSet && !next.equals("]"));
      if (next.equals("$") && !inSet && !multiline && text.endsWith("\n")) {
        throw new TemplateException(
            "$ is unclear in text that ends in a line break; add | trim, or multiline=true");
      } else if (hasNonAsciiWords
          && (next.equalsIgnoreCase("\\b") || (inSet && next.equals("\\W")))) {
        throw new TemplateException(
            "here " + next + " knows only ASCII, and the text has other letters; use \\w");
      }
      result.append(
          switch (next) {
            case "\\w" -> inSet ? WORD_CHARACTERS : "[" + WORD_CHARACTERS + "]";
            case "\\W" -> inSet ? next : "[^" + WORD_CHARACTERS + "]";
            case "{" -> !inSet && pattern.substring(i).matches("(?s)\\{,\\d*}.*") ? "{0" : next;
            default -> next;
          });
    }
    return result.toString();
  }

  private static Object replace(Invocation call) {
    String pattern = call.requiredText("pattern");
    String replacement = call.optionalText("replacement", "");
    Matcher match = matcher(call, pattern);
    String subject = call.text();
    StringBuilder text = new StringBuilder();
    int copied = 0;
    while (match.find()) {
      // After an empty match, RE2/J goes on in the middle of a character such as an emoji.
      if (match.start() == subject.length()
          || !Character.isLowSurrogate(subject.charAt(match.start()))) {
        text.append(subject, copied, match.start());
        expand(replacement, match, text);
        copied = match.end();
      }
    }
    return text + subject.substring(copied);
  }

  /** Writes a replacement, in which {@code \1} and {@code \g<1>} stand for groups. */
  private static void expand(String replacement, Matcher match, StringBuilder text) {
    int copied = 0;
    for (var escape = ESCAPE.matcher(replacement); escape.find(); copied = escape.end()) {
      text.append(replacement, copied, escape.start());
      String group = escape.group(1) != null ? escape.group(1) : escape.group(2);
      SizeLimits.append(text, group != null ? group(match, group) : character(escape.group(3)));
    }
    SizeLimits.append(text, replacement.substring(copied));
  }

  private static String group(Matcher match, String name) {
    if (!Character.isDigit(name.charAt(0))) {
      throw new TemplateException("a group is known here by its number, as in \\g<1>");
    }
    return Objects.requireNonNullElse(match.group(Integer.parseInt(name)), "");
  }

  private static String character(String escaped) {
    int known = "\\ntrfv".indexOf(escaped);
    if (known < 0 && escaped.matches("[0A-Za-z]")) {
      throw new TemplateException(
          "the replacement has an unknown escape; the whole match is \\g<0>");
    }
    return known < 0 ? "\\" + escaped : String.valueOf("\\\n\t\r\f\013".charAt(known));
  }

  /** With groups after the pattern, such as {@code '\\1'}, it gives a list of them. */
  private static Object search(Invocation call) {
    String pattern = call.requiredText("pattern");
    List<Object> groups = call.takeRemainingPositional();
    Matcher match = matcher(call, pattern);
    if (!match.find()) {
      return NoneValue.NONE;
    }
    List<Object> found = new ArrayList<>();
    for (Object group : groups) {
      if (!Conversions.toText(group).matches("\\\\([0-9]+|g<\\w+>)")) {
        throw new TemplateException("after its pattern, regex_search takes groups, as in '\\\\1'");
      }
      found.add(group(match, Conversions.toText(group).replaceAll("^\\\\(g<)?|>$", "")));
    }
    return groups.isEmpty() ? match.group() : found;
  }
}
