package dev.tend.gapi.yaml.template;

import com.hubspot.jinjava.el.ext.ExtendedScanner;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Splits an expression as Jinja does, where the library follows Java's expression language. */
final class Words extends ExtendedScanner {
  private static final Set<String> NOT_KEYWORDS =
      Set.of("empty", "div", "mod", "eq", "ne", "lt", "le", "gt", "ge", "instanceof");

  /** Python's escapes, without {@code \b} and {@code \1} to {@code \9}: patterns need those. */
  private static final Pattern ESCAPE =
      Pattern.compile(
          "\\\\(?:([\\\\'\"ntrafv\n])|(0[0-7]{0,2}|[1-7][0-7]{1,2})"
              + "|(x\\p{XDigit}{2}|u\\p{XDigit}{4}|U\\p{XDigit}{8})|N\\{([^}]+)})");

  Words(String input) {
    super(input);
  }

  @Override
  protected @Nullable Token keyword(String word) {
    boolean namesTest = getInput().substring(0, getPosition()).matches("(?s).*\\bis\\s+(not\\s+)?");
    if (NOT_KEYWORDS.contains(word)
        || followsDot()
        || (namesTest && word.equalsIgnoreCase("none"))) {
      return null;
    }
    return word.equals("none") || word.equals("None")
        ? token(Symbol.NULL, word, word.length())
        : super.keyword(word);
  }

  @Override
  protected Token nextEval() throws ScanException {
    int start = getPosition();
    char first = getInput().charAt(start);
    if (first == '+' || first == '.') {
      return fixed(first == '+' ? Symbol.PLUS : Symbol.DOT);
    }
    if (isDigit(first) && followsDot()) {
      int end = start;
      while (isDigit(getInput().charAt(end))) {
        end++;
      }
      return token(Symbol.IDENTIFIER, getInput().substring(start, end), end - start);
    }
    return super.nextEval();
  }

  /** A backslash before an ordinary character stays, so regular expressions read as written. */
  @Override
  protected Token nextString() throws ScanException {
    String input = getInput();
    char quote = input.charAt(getPosition());
    for (int i = getPosition() + 1; i + 1 < input.length(); i++) {
      if (input.charAt(i) == quote) {
        String written = input.substring(getPosition() + 1, i);
        String text =
            ESCAPE.matcher(written).replaceAll(it -> Matcher.quoteReplacement(unescape(it)));
        return token(Symbol.STRING, text, i + 1 - getPosition());
      }
      i += input.charAt(i) == '\\' ? 1 : 0;
    }
    throw new ScanException(getPosition(), "an open string", "a quote");
  }

  private static String unescape(MatchResult escape) {
    String letter = escape.group(1);
    if (letter != null) {
      int index = "\\'\"ntrafv".indexOf(letter);
      return index < 0 ? "" : String.valueOf("\\'\"\n\t\r\007\f\013".charAt(index));
    }
    try {
      return Character.toString(
          escape.group(2) != null
              ? Integer.parseInt(escape.group(2), 8)
              : escape.group(3) != null
                  ? Integer.parseInt(escape.group(3).substring(1), 16)
                  : Character.codePointOf(escape.group(4)));
    } catch (IllegalArgumentException unknown) {
      throw new Mistake("the escape " + escape.group() + " names no character");
    }
  }

  private boolean followsDot() {
    return getPosition() > 0 && getInput().charAt(getPosition() - 1) == '.';
  }
}
