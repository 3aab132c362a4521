package dev.tend.service.template.interpreter;

import java.util.List;

/** A piece of a parsed template. */
interface Statement {
  /** Gives the text that this piece adds to the output. */
  String execute(Interpreter interpreter);

  record Text(String text) implements Statement {
    @Override
    public String execute(Interpreter interpreter) {
      return interpreter.locals().isSilent() ? "" : text;
    }
  }

  /** A {@code {{ }}}. */
  record Print(TagContent<Expression> content) implements Statement {
    @Override
    public String execute(Interpreter interpreter) {
      return interpreter.locals().isSilent() ? "" : interpreter.print(content);
    }
  }

  /** An {@code if} or {@code elif}, with what it guards. */
  record Branch(TagContent<Expression> condition, List<Statement> body) {}

  /** An {@code if} with all its {@code elif}s, and its {@code else}. */
  record If(List<Branch> branches, List<Statement> otherwise) implements Statement {
    @Override
    public String execute(Interpreter interpreter) {
      for (Branch branch : branches) {
        if (branch.condition().reach(interpreter).isTrue(interpreter)) {
          return interpreter.render(branch.body());
        }
      }
      return interpreter.render(otherwise);
    }
  }
}
