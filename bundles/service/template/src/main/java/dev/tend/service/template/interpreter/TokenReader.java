package dev.tend.service.template.interpreter;

import dev.tend.service.template.interpreter.ExpressionLexer.Token;
import dev.tend.service.template.interpreter.ExpressionLexer.TokenType;
import dev.tend.service.template.runtime.SizeLimits;
import dev.tend.service.template.runtime.TemplateException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** A parser's position in the tokens of one tag. */
final class TokenReader {
  static final Set<String> CONSTANTS =
      Set.of("true", "True", "false", "False", "none", "None", "null");
  static final Set<String> KEYWORDS = Set.of("and", "or", "not", "if", "else", "in");

  private final List<Token> tokens;
  private final Supplier<String> complaint;
  private int position;

  /** The complaint is the message for tokens that make no sense. */
  TokenReader(String source, Supplier<String> complaint) {
    this.tokens = ExpressionLexer.tokenize(source);
    this.complaint = complaint;
    int depth = 0;
    for (Token token : tokens) {
      if (token.type() == TokenType.SYMBOL && "([{".contains(token.text())) {
        SizeLimits.checkNesting(++depth);
      } else if (token.type() == TokenType.SYMBOL && ")]}".contains(token.text())) {
        depth--;
      }
    }
  }

  Token next() {
    return tokens.get(position);
  }

  String advance() {
    return tokens.get(position++).text();
  }

  /** Whether a word or symbol stands so many tokens after the next, or before it. */
  boolean isAt(int offset, String wordOrSymbol) {
    Token token = tokens.get(Math.min(position + offset, tokens.size() - 1));
    return token.type() != TokenType.STRING && token.text().equals(wordOrSymbol);
  }

  boolean isNext(String wordOrSymbol) {
    return isAt(0, wordOrSymbol);
  }

  boolean isAtEnd() {
    return next().type() == TokenType.END;
  }

  boolean take(String wordOrSymbol) {
    boolean found = isNext(wordOrSymbol);
    position += found ? 1 : 0;
    return found;
  }

  /** Takes two words, or none. */
  boolean take(String first, String second) {
    return isAt(1, second) && take(first) && take(second);
  }

  void expect(String wordOrSymbol) {
    if (!take(wordOrSymbol)) {
      throw unreadable();
    }
  }

  /** Any word, also one that the language reserves. */
  String word() {
    if (next().type() != TokenType.NAME) {
      throw unreadable();
    }
    return advance();
  }

  String name() {
    if (KEYWORDS.contains(next().text()) || CONSTANTS.contains(next().text())) {
      throw unreadable();
    }
    return word();
  }

  /** Reads what stands between commas, and the closing bracket. */
  <T> List<T> separatedByCommas(Supplier<T> part, String closingBracket) {
    List<T> parts = new ArrayList<>();
    while (!take(closingBracket)) {
      parts.add(part.get());
      if (!isNext(closingBracket)) {
        expect(",");
      }
    }
    return parts;
  }

  TemplateException unreadable() {
    return new TemplateException(complaint.get());
  }
}
