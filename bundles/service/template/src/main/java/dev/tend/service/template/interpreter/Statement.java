package dev.tend.service.template.interpreter;

import dev.tend.service.template.runtime.Conversions;
import java.util.List;

/**
 * A piece of a parsed template. Its expressions are kept as text, each with the line on which its
 * tag ends, until the interpreter reaches them.
 */
interface Statement {
  /** Gives the text that this piece adds to the output. */
  String execute(Interpreter interpreter);

  /** Text outside any tag. */
  record Text(String text) implements Statement {
    @Override
    public String execute(Interpreter interpreter) {
      return text;
    }
  }

  /** A {@code {{ }}}. */
  record Print(String expression, int line) implements Statement {
    @Override
    public String execute(Interpreter interpreter) {
      return interpreter.print(expression, line);
    }
  }

  /** An {@code if} or {@code elif}, with what it guards. */
  record Branch(String condition, int line, List<Statement> body) {}

  /** An {@code if} with all its {@code elif}s, and its {@code else}. */
  record If(List<Branch> branches, List<Statement> otherwise) implements Statement {
    @Override
    public String execute(Interpreter interpreter) {
      for (Branch branch : branches) {
        if (Conversions.isTrue(interpreter.evaluate(branch.condition(), branch.line()))) {
          return interpreter.render(branch.body());
        }
      }
      return interpreter.render(otherwise);
    }
  }
}
