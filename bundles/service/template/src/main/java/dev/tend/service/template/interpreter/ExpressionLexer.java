package dev.tend.service.template.interpreter;

import dev.tend.service.template.runtime.TemplateException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Splits an expression into names, numbers, strings and symbols. */
final class ExpressionLexer {
  enum TokenType {
    NAME,
    STRING,
    NUMBER,
    SYMBOL,
    END
  }

  /** The text of a string has its quotes taken off and its escapes undone. */
  record Token(TokenType type, String text) {}

  /**
   * Digits right after a dot are a name, so that {@code a.0.1} picks two items. Any character that
   * starts no other token is a symbol, and the parser refuses those that it does not know.
   */
  private static final Pattern TOKEN =
      Pattern.compile(
          "(?s)(?<space>[\\p{javaWhitespace}\\p{Z}]+)"
              + "|(?<name>\\p{javaJavaIdentifierStart}\\p{javaJavaIdentifierPart}*|(?<=\\.)\\d+)"
              + "|(?<number>0[xXoObB](?:_?\\p{XDigit})++"
              + "|\\d++(?:_\\d++)*+(?:\\.\\d*+(?:_\\d++)*+)?(?:[eE][-+]?\\d+)?)"
              + "|(?<string>'(?:[^'\\\\]++|\\\\.)*+'|\"(?:[^\"\\\\]++|\\\\.)*+\")"
              + "|//|\\*\\*|&&|\\|\\||[=!<>]=|.");

  /**
   * Python's escapes, without {@code \b} and {@code \1} to {@code \9}. Those, and a backslash
   * before any other character, stay as written, so that regular expressions read as they look.
   */
  private static final Pattern ESCAPE =
      Pattern.compile(
          "\\\\(?:([\\\\'\"ntrafv\n])|(0[0-7]{0,2}|[1-7][0-7]{1,2})"
              + "|(x\\p{XDigit}{2}|u\\p{XDigit}{4}|U\\p{XDigit}{8})|N\\{([^}]+)})");

  private ExpressionLexer() {}

  /** The last token is always an {@link TokenType#END}. */
  static List<Token> tokenize(String expression) {
    List<Token> tokens = new ArrayList<>();
    for (Matcher match = TOKEN.matcher(expression); match.find(); ) {
      String text = match.group();
      if (match.group("string") != null) {
        Matcher escapes = ESCAPE.matcher(text.substring(1, text.length() - 1));
        String unescaped = escapes.replaceAll(it -> Matcher.quoteReplacement(unescape(it)));
        tokens.add(new Token(TokenType.STRING, unescaped));
      } else if (match.group("number") != null) {
        tokens.add(new Token(TokenType.NUMBER, text));
      } else if (match.group("name") != null) {
        tokens.add(new Token(TokenType.NAME, text));
      } else if (match.group("space") == null) {
        tokens.add(new Token(TokenType.SYMBOL, text));
      }
    }
    tokens.add(new Token(TokenType.END, ""));
    return tokens;
  }

  private static String unescape(MatchResult escape) {
    String letter = escape.group(1);
    if (letter != null) {
      int index = "\\'\"ntrafv".indexOf(letter);
      return index < 0 ? "" : String.valueOf("\\'\"\n\t\r\007\f\013".charAt(index));
    }
    try {
      if (escape.group(2) != null) {
        return Character.toString(Integer.parseInt(escape.group(2), 8));
      }
      return Character.toString(
          escape.group(3) != null
              ? Integer.parseInt(escape.group(3).substring(1), 16)
              : Character.codePointOf(escape.group(4)));
    } catch (IllegalArgumentException unknown) {
      throw new TemplateException("the escape " + escape.group() + " names no character");
    }
  }
}
