package dev.tend.service.template.runtime;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Python's operations on text, which count code points and know all of Unicode's white space. */
public final class PythonText {
  private static final Pattern LINE_BREAK = Pattern.compile("\\R|[\\x1c-\\x1e]");
  private static final Pattern SPACES = Pattern.compile("[\\p{javaWhitespace}\\p{Z}\\x85]+");

  private PythonText() {}

  public static boolean isSpace(int c) {
    return Character.isWhitespace(c) || Character.isSpaceChar(c) || c == 0x85;
  }

  public static int length(String text) {
    return text.codePointCount(0, text.length());
  }

  public static String slice(String text, int from, int to) {
    return text.substring(text.offsetByCodePoints(0, from), text.offsetByCodePoints(0, to));
  }

  /** At most so many characters, unless that is negative. */
  static String truncate(String text, int most) {
    return most >= 0 && most < length(text) ? slice(text, 0, most) : text;
  }

  public static String stripStart(String text, IntPredicate unwanted) {
    int start = 0;
    while (start < text.length() && unwanted.test(text.codePointAt(start))) {
      start = text.offsetByCodePoints(start, 1);
    }
    return text.substring(start);
  }

  public static String stripEnd(String text, IntPredicate unwanted) {
    int end = text.length();
    while (end > 0 && unwanted.test(text.codePointBefore(end))) {
      end = text.offsetByCodePoints(end, -1);
    }
    return text.substring(0, end);
  }

  /** The spaces that bring the text to that width. */
  static String padding(String text, int width) {
    return " ".repeat(Math.max(0, width - length(text)));
  }

  public static String center(String text, int width) {
    String padding = padding(text, width);
    int left = padding.length() / 2 + (padding.length() & width & 1);
    return padding.substring(0, left) + text + padding.substring(left);
  }

  /** A letter that becomes several, as ß does, starts with only one capital. */
  public static String capitalize(String text) {
    return withUpperStart(withUpperStart(text));
  }

  public static String withUpperStart(String text) {
    int rest = text.isEmpty() ? 0 : text.offsetByCodePoints(0, 1);
    return text.substring(0, rest).toUpperCase(Locale.ROOT)
        + text.substring(rest).toLowerCase(Locale.ROOT);
  }

  /** Capitalizes each match of the pattern. */
  public static String title(String text, String word, UnaryOperator<String> capitalize) {
    return Pattern.compile(word, Pattern.UNICODE_CHARACTER_CLASS)
        .matcher(text)
        .replaceAll(it -> Matcher.quoteReplacement(capitalize.apply(it.group())));
  }

  public static List<String> lines(String text) {
    List<String> lines = List.of(LINE_BREAK.split(text, -1));
    return lines.getLast().isEmpty() ? lines.subList(0, lines.size() - 1) : lines;
  }

  /** Splits at white space, at most so many times unless that is negative. */
  public static List<String> words(String text, int maxSplits) {
    String[] words = SPACES.split(stripStart(text, PythonText::isSpace), maxSplits + 1);
    return new ArrayList<>(Stream.of(words).filter(word -> !word.isEmpty()).toList());
  }
}
