package dev.tend.service.template.filter;

import dev.tend.service.template.runtime.Conversions;
import dev.tend.service.template.runtime.Dialect;
import dev.tend.service.template.runtime.Invocation;
import dev.tend.service.template.runtime.NoneValue;
import dev.tend.service.template.runtime.SizeLimits;
import dev.tend.service.template.runtime.TemplateCollections.Tuple;
import dev.tend.service.template.runtime.TemplateException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The filters and tests for regular expressions. */
final class RegexFilters {
  static final String NAMES = "regex_replace regex_search regex_findall regex_escape";
  static final String TEST_NAMES = "match search regex";

  private static final Pattern ESCAPE = Pattern.compile("(?s)\\\\(?:g<(\\w+)>|([1-9][0-9]?)|(.))");

  private RegexFilters() {}

  static Object apply(Invocation call) {
    return switch (call.name()) {
      case "regex_replace" -> replace(call);
      case "regex_search" -> search(call);
      case "regex_findall" -> findAll(call);
      case "regex_escape" -> escape(call);
      case "match", "search", "regex" -> test(call);
      default -> throw new AssertionError(call.name());
    };
  }

  private static RegexMatcher matcher(Invocation call, String pattern) {
    return RegexMatcher.of(call, pattern, call.flag("ignorecase"), call.flag("multiline"));
  }

  /** Ansible's documentation calls the pattern by either name. */
  private static String pattern(Invocation call) {
    Object named = call.takeNamed("regex");
    return named == null ? call.requiredText("pattern") : Conversions.toText(named);
  }

  private static boolean test(Invocation call) {
    RegexMatcher match = matcher(call, pattern(call));
    boolean chooses = call.name().equals("regex");
    return switch (chooses ? call.optionalText("match_type", "search") : call.name()) {
      case "search" -> match.find();
      case "match" -> match.matchesStart();
      case "fullmatch" -> match.matchesAll();
      default -> throw new TemplateException("regex's match_type is search, match or fullmatch");
    };
  }

  private static Object replace(Invocation call) {
    String pattern = pattern(call);
    String replacement = call.optionalText("replacement", "");
    RegexMatcher match = matcher(call, pattern);
    long most = call.optionalLong("count", 0);
    long expected = call.optionalLong("mandatory_count", 0);
    String subject = call.printed();
    StringBuilder text = new StringBuilder();
    int copied = 0;
    long count = 0;
    for (; (most == 0 || count < most) && match.find(); count++) {
      text.append(subject, copied, match.start());
      expand(replacement, match, text);
      copied = match.end();
    }
    if (expected != 0 && count != expected) {
      throw new TemplateException("the pattern does not match as often as mandatory_count says");
    }
    return text + subject.substring(copied);
  }

  /** Writes a replacement, in which {@code \1} and {@code \g<name>} stand for groups. */
  private static void expand(String replacement, RegexMatcher match, StringBuilder text) {
    int copied = 0;
    for (Matcher escape = ESCAPE.matcher(replacement); escape.find(); copied = escape.end()) {
      text.append(replacement, copied, escape.start());
      String group = escape.group(1) != null ? escape.group(1) : escape.group(2);
      SizeLimits.append(
          text,
          group == null
              ? character(escape.group(3))
              : Objects.requireNonNullElse(match.group(group), ""));
    }
    SizeLimits.append(text, replacement.substring(copied));
  }

  private static String character(String escaped) {
    int known = "\\ntrfvab".indexOf(escaped);
    if (known < 0 && escaped.matches("[0A-Za-z]")) {
      throw new TemplateException(
          "the replacement has an unknown escape; the whole match is \\g<0>");
    }
    return known < 0 ? "\\" + escaped : String.valueOf("\\\n\t\r\f\013\007\b".charAt(known));
  }

  /** With groups after the pattern, such as {@code '\\1'}, it gives a list of them. */
  private static Object search(Invocation call) {
    String pattern = pattern(call);
    List<Object> groups = call.takeRemainingPositional();
    RegexMatcher match = matcher(call, pattern);
    if (!match.find()) {
      return NoneValue.NONE;
    }
    List<Object> found = new ArrayList<>();
    for (Object group : groups) {
      if (!Conversions.toText(group).matches("\\\\([0-9]+|g<\\w+>)")) {
        throw new TemplateException("after its pattern, regex_search takes groups, as in '\\\\1'");
      }
      String text = match.group(Conversions.toText(group).replaceAll("^\\\\(g<)?|>$", ""));
      found.add(text != null ? text : Dialect.isAnsible() ? NoneValue.NONE : "");
    }
    return groups.isEmpty() ? match.groupOrEmpty(0) : found;
  }

  /** Each match, or its one group, or a tuple of its groups. */
  private static Object findAll(Invocation call) {
    String pattern = pattern(call);
    boolean multiline = call.flag("multiline");
    RegexMatcher match = RegexMatcher.of(call, pattern, call.flag("ignorecase"), multiline);
    List<Object> found = new ArrayList<>();
    while (match.find()) {
      List<Object> groups = new ArrayList<>();
      for (int group = Math.min(1, match.groupCount()); group <= match.groupCount(); group++) {
        groups.add(call.state().countResult(match.groupOrEmpty(group)));
      }
      SizeLimits.checkListSize(found.size() + 1L);
      found.add(groups.size() == 1 ? groups.getFirst() : new Tuple(groups));
    }
    return found;
  }

  private static String escape(Invocation call) {
    String special =
        switch (call.optionalText("re_type", "python")) {
          case "python" -> "[-\\[\\](){}?*+|^$\\\\.\\&~# \\t-\\r]";
          case "posix_basic" -> "[\\[\\].^$*\\\\]";
          default -> throw new TemplateException("regex_escape's re_type is python or posix_basic");
        };
    return call.printed().replaceAll(special, "\\\\$0");
  }
}
