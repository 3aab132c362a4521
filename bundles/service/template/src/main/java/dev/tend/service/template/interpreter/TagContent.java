package dev.tend.service.template.interpreter;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What stands in a tag, after the statement's name. It is parsed when it is first reached, so a
 * branch that is not taken may hold mistakes.
 */
final class TagContent<T> {
  private final String text;
  private final int line;
  private final @Nullable String usage;
  private final Function<ExpressionParser, T> grammar;
  private @Nullable T parsed;

  /**
   * Keeps a tag's text.
   *
   * @param line where the tag ends
   * @param usage how the tag is written, for the message about one that is not
   */
  TagContent(String text, int line, @Nullable String usage, Function<ExpressionParser, T> grammar) {
    this.text = text;
    this.line = line;
    this.usage = usage;
    this.grammar = grammar;
  }

  static TagContent<Expression> expression(String text, int line) {
    return new TagContent<>(text, line, null, ExpressionParser::expressionOrTuple);
  }

  String text() {
    return text;
  }

  /** Moves the interpreter to the tag's line, and gives the tag's tree. */
  T reach(Interpreter interpreter) {
    interpreter.state().moveToLine(line);
    interpreter.state().countSteps(1);
    if (parsed == null) {
      TokenReader tokens = new TokenReader(text, this::complaint);
      T tree = grammar.apply(new ExpressionParser(tokens));
      if (!tokens.isAtEnd()) {
        throw tokens.unreadable();
      }
      parsed = tree;
    }
    return parsed;
  }

  private String complaint() {
    String shown = '"' + text.strip().replaceAll("\\s+", " ") + '"';
    return usage == null
        ? "cannot read the expression " + shown + "; check its operators, brackets and quotes"
        : "cannot read " + shown + "; " + usage;
  }
}
