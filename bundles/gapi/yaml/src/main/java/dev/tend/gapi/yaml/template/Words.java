package dev.tend.gapi.yaml.template;

import com.hubspot.jinjava.el.ext.ExtendedScanner;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Splits an expression as Jinja does, where the library follows Java's expression language. */
final class Words extends ExtendedScanner {
  private static final Set<String> NOT_KEYWORDS =
      Set.of("empty", "div", "mod", "eq", "ne", "lt", "le", "gt", "ge", "instanceof");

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
    StringBuilder text = new StringBuilder();
    for (int i = getPosition() + 1; i + 1 < input.length(); i++) {
      char next = input.charAt(i);
      if (next == quote) {
        return token(Symbol.STRING, text.toString(), i + 1 - getPosition());
      }
      int escape = next == '\\' ? "\\'\"ntr".indexOf(input.charAt(i + 1)) : -1;
      if (escape >= 0) {
        next = "\\'\"\n\t\r".charAt(escape);
        i++;
      }
      text.append(next);
    }
    throw new ScanException(getPosition(), "an open string", "a quote");
  }

  private boolean followsDot() {
    return getPosition() > 0 && getInput().charAt(getPosition() - 1) == '.';
  }
}
