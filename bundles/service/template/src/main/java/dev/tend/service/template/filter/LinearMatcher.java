package dev.tend.service.template.filter;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.tend.service.template.runtime.Dialect;
import dev.tend.service.template.runtime.PythonText;
import dev.tend.service.template.runtime.RenderState;
import org.jspecify.annotations.Nullable;

/** Matches with RE2, which takes time in proportion to the text, whatever the pattern. */
final class LinearMatcher extends RegexMatcher {
  private static final String WORD_CHARACTERS = "\\pL\\pN_";
  private static final int ACCESSES_PER_STEP = 50;
  private static final int MAX_COPIES = 500_000;
  private static final java.util.regex.Pattern COUNTED_REPEAT =
      java.util.regex.Pattern.compile("(\\)?)\\{(?:\\d{0,4},)?(\\d{1,4}),?}");
  private static final java.util.regex.Pattern CHOICE_OR_LAZY_REPEAT =
      java.util.regex.Pattern.compile("\\||[*?}]\\?");

  private final RenderState state;
  private final String text;
  private final Matcher matcher;

  private LinearMatcher(RenderState state, String pattern, String text, Matcher matcher) {
    super(pattern);
    this.state = state;
    this.text = text;
    this.matcher = matcher;
  }

  /** Null if RE2 lacks a feature of the pattern, or would match this text otherwise than Python. */
  static @Nullable LinearMatcher ifAble(
      RenderState state, String pattern, String text, boolean ignoreCase, boolean multiline) {
    String translated = translate(pattern, text, multiline || pattern.matches("(?s)\\(\\?\\w*m.*"));
    int flags = (ignoreCase ? Pattern.CASE_INSENSITIVE : 0) | (multiline ? Pattern.MULTILINE : 0);
    if (translated == null || isHugeWhenExpanded(pattern)) {
      return null;
    }
    // One search is linear, but each of many may read on to the end of the text.
    MeteredText metered = new MeteredText(text, state, ACCESSES_PER_STEP);
    try {
      Matcher matcher = Pattern.compile(translated, flags).matcher(metered);
      return Dialect.isAnsible() && mayPreferEmptyMatch(pattern, matcher)
          ? null
          : new LinearMatcher(state, pattern, text, matcher.reset());
    } catch (PatternSyntaxException beyondRe2) {
      return null;
    }
  }

  /**
   * After an empty match, Python tries for a longer one at the same position, which RE2 cannot do.
   * Only a choice or a lazy repeat can have passed one over.
   */
  private static boolean mayPreferEmptyMatch(String pattern, Matcher matcher) {
    boolean hasChoice = CHOICE_OR_LAZY_REPEAT.matcher(pattern).find();
    while (hasChoice && matcher.find()) {
      if (matcher.start() == matcher.end()) {
        return true;
      }
    }
    return false;
  }

  /** RE2 writes a counted repeat out, so that nested ones multiply. */
  private static boolean isHugeWhenExpanded(String pattern) {
    double ofGroups = 1;
    double ofCharacters = 1;
    for (var repeat = COUNTED_REPEAT.matcher(pattern); repeat.find(); ) {
      int count = Math.max(1, Integer.parseInt(repeat.group(2)));
      if (repeat.group(1).isEmpty()) {
        ofCharacters = Math.max(ofCharacters, count);
      } else {
        ofGroups *= count;
      }
    }
    return ofGroups * ofCharacters > MAX_COPIES;
  }

  private static @Nullable String translate(String pattern, String text, boolean multiline) {
    // RE2's \b and \W know only ASCII, and so do its \d and \s.
    boolean hasNonAsciiWords =
        text.codePoints().anyMatch(c -> c > 127 && Character.isLetterOrDigit(c));
    if (Dialect.isAnsible()
        && text.codePoints()
            .anyMatch(c -> c > 127 && (Character.isDigit(c) || PythonText.isSpace(c)))) {
      return null;
    }
    StringBuilder result = new StringBuilder();
    boolean inSet = false;
    for (int i = 0; i < pattern.length(); i++) {
      boolean escaped = pattern.charAt(i) == '\\' && i + 1 < pattern.length();
      String next = escaped ? pattern.substring(i, ++i + 1) : pattern.substring(i, i + 1);
      inSet = next.equals("[") || (inSet && !next.equals("]"));
      // Python's $ also matches before a line break that ends the text.
      if ((next.equals("$") && !inSet && !multiline && text.endsWith("\n"))
          || (hasNonAsciiWords
              && (next.equalsIgnoreCase("\\b") || (inSet && next.equals("\\W"))))) {
        return null;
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

  @Override
  boolean find() {
    while (matcher.find()) {
      state.countSteps(1);
      // After an empty match, RE2/J goes on in the middle of a character such as an emoji.
      if (start() == text.length() || !Character.isLowSurrogate(text.charAt(start()))) {
        return true;
      }
    }
    return false;
  }

  @Override
  boolean matchesStart() {
    return matcher.lookingAt();
  }

  @Override
  boolean matchesAll() {
    return matcher.matches();
  }

  @Override
  int start() {
    return matcher.start();
  }

  @Override
  int end() {
    return matcher.end();
  }

  @Override
  int groupCount() {
    return matcher.groupCount();
  }

  @Override
  @Nullable String group(int number) {
    return matcher.group(number);
  }
}
