package dev.tend.service.template.filter;

import dev.tend.service.template.runtime.Dialect;
import dev.tend.service.template.runtime.RenderState;
import dev.tend.service.template.runtime.TemplateException;
import java.util.function.BooleanSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/**
 * Matches with the JDK's engine, which has look-arounds and back-references. It may take
 * exponential time, so each access to the text counts towards the template's limit on steps.
 */
final class BacktrackingMatcher extends RegexMatcher {
  private static final int ACCESSES_PER_STEP = 5;

  private final String text;
  private final int flags;
  private final Matcher anyMatch;
  private final MeteredText metered;
  private @Nullable Matcher nonEmptyMatch;
  private Matcher matcher;

  /** Where the last match ended, or -1 before the first. */
  private int position = -1;

  BacktrackingMatcher(
      RenderState state, String pattern, String text, boolean ignoreCase, boolean multiline) {
    super(pattern);
    this.text = text;
    this.metered = new MeteredText(text, state, ACCESSES_PER_STEP);
    // At worst, the translation takes time by the square of the pattern's length.
    state.countSteps((long) pattern.length() * pattern.length() / 1000);
    this.flags =
        Pattern.UNIX_LINES
            | Pattern.UNICODE_CHARACTER_CLASS
            | (ignoreCase ? Pattern.CASE_INSENSITIVE : 0);
    try {
      // With transparent bounds, each look-ahead asks for the text's length, and so is counted.
      this.anyMatch =
          Pattern.compile(PatternTranslator.toJava(pattern, multiline), flags)
              .matcher(metered)
              .useTransparentBounds(true);
    } catch (PatternSyntaxException malformed) {
      throw new TemplateException(
          "the pattern is no valid regular expression, or has a condition such as (?(1)a|b);"
              + " check its brackets and backslashes");
    }
    this.matcher = anyMatch;
  }

  private static boolean withinStack(BooleanSupplier search) {
    try {
      return search.getAsBoolean();
    } catch (StackOverflowError tooDeep) {
      throw new TemplateException(
          "a group of the pattern repeats too often in this text; write [ab]* for (a|b)*");
    }
  }

  @Override
  boolean find() {
    boolean wasEmpty = position >= 0 && start() == position;
    if (wasEmpty && Dialect.isAnsible() && findsLongerMatchHere()) {
      position = end();
      return true;
    }
    // After a longer match, the search goes on from the end of that one.
    boolean resumes = matcher != anyMatch;
    matcher = anyMatch;
    for (; withinStack(resumes ? () -> anyMatch.find(position) : anyMatch::find); resumes = false) {
      // After an empty match, the JDK goes on in the middle of a character such as an emoji.
      if (start() == text.length() || !Character.isLowSurrogate(text.charAt(start()))) {
        position = end();
        return true;
      }
    }
    return false;
  }

  /** After an empty match, Python tries for one that is not empty at the same position. */
  private boolean findsLongerMatchHere() {
    if (nonEmptyMatch == null) {
      nonEmptyMatch =
          Pattern.compile("(?:" + anyMatch.pattern().pattern() + ")(?!\\G)", flags)
              .matcher(metered)
              .useTransparentBounds(true)
              .useAnchoringBounds(false);
    }
    if (!withinStack(nonEmptyMatch.region(position, text.length())::lookingAt)) {
      return false;
    }
    matcher = nonEmptyMatch;
    return true;
  }

  @Override
  boolean matchesStart() {
    return withinStack(matcher::lookingAt);
  }

  @Override
  boolean matchesAll() {
    return withinStack(matcher::matches);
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
