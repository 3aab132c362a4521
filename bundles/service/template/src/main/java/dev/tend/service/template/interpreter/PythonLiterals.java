package dev.tend.service.template.interpreter;

import dev.tend.service.template.interpreter.ExpressionLexer.Token;
import dev.tend.service.template.runtime.TemplateException;
import java.util.Set;

/** Ansible takes rendered text that reads as a Python list, map or flag for that value. */
final class PythonLiterals {
  private static final Set<String> WORDS = Set.of("True", "False", "None", "true", "false", "null");
  private static final Set<String> BEFORE_A_VALUE = Set.of("[", "(", "{", ",", ":");
  private static final Set<String> AFTER_A_VALUE = Set.of("]", ")", "}", ",", ":");

  private PythonLiterals() {}

  /** The value that the text spells, or else the text. Nothing in it is run. */
  static Object valueOf(String text, Interpreter interpreter) {
    if (text.matches("(True|False)\n*")) {
      return text.startsWith("True");
    } else if (!text.startsWith("[") && !text.startsWith("{")) {
      return text;
    }
    try {
      TokenReader tokens = new TokenReader(text, () -> "");
      if (!hasOnlyLiterals(text)) {
        return text;
      }
      Expression literal = new ExpressionParser(tokens).expression();
      return tokens.isAtEnd() ? literal.evaluate(interpreter) : text;
    } catch (TemplateException otherText) {
      return text;
    }
  }

  private static boolean hasOnlyLiterals(String text) {
    boolean atValue = true;
    for (Token token : ExpressionLexer.tokenize(text)) {
      String word = token.text();
      boolean fits =
          switch (token.type()) {
            case NAME -> WORDS.contains(word);
            case NUMBER -> !word.matches("0\\d+");
            case SYMBOL -> AFTER_A_VALUE.contains(word) || (atValue && word.matches("[-+\\[({]"));
            case STRING, END -> true;
          };
      if (!fits) {
        return false;
      }
      atValue = token.type() == ExpressionLexer.TokenType.SYMBOL && BEFORE_A_VALUE.contains(word);
    }
    return true;
  }
}
