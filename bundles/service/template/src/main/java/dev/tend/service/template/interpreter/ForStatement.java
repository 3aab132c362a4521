package dev.tend.service.template.interpreter;

import dev.tend.service.template.interpreter.TemplateLexer.Tag;
import dev.tend.service.template.runtime.Conversions;
import dev.tend.service.template.runtime.Dialect;
import dev.tend.service.template.runtime.SizeLimits;
import dev.tend.service.template.runtime.TemplateException;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** {@code {% for NAMES in LIST if CONDITION recursive %}}, with its {@code else} for no items. */
record ForStatement(TagContent<Head> content, List<Statement> body, List<Statement> otherwise)
    implements Statement {
  record Head(
      AssignmentTarget target,
      Expression items,
      @Nullable Expression condition,
      boolean recursive) {}

  ForStatement(Tag tag, List<Statement> body, List<Statement> otherwise) {
    this(
        tag.content("a loop is written {% for NAME in LIST %}", ForStatement::head),
        body,
        otherwise);
  }

  private static Head head(ExpressionParser parser) {
    TokenReader tokens = parser.tokens();
    AssignmentTarget target = AssignmentTarget.parse(tokens);
    tokens.expect("in");
    Expression items = parser.upToIf();
    Expression condition = tokens.take("if") ? parser.expression() : null;
    Head head = new Head(target, items, condition, tokens.take("recursive"));
    tokens.take(":");
    return head;
  }

  @Override
  public String execute(Interpreter interpreter) {
    Object items = content.reach(interpreter).items().evaluate(interpreter);
    return run(items, 0, interpreter.locals(), interpreter);
  }

  private String run(Object items, int depth, LocalScope outer, Interpreter interpreter) {
    Head head = content.reach(interpreter);
    Expression condition = head.condition();
    Predicate<Object> wanted =
        item ->
            condition == null
                || interpreter.inScope(
                    scopeFor(item, outer, interpreter), () -> condition.isTrue(interpreter));
    UnaryOperator<Object> recurse =
        inner -> {
          if (!head.recursive()) {
            throw new TemplateException("to call loop(...), end the {% for %} with \"recursive\"");
          }
          return run(inner, depth + 1, outer, interpreter);
        };
    LoopVariable loop = new LoopVariable(Conversions.toList(items), wanted, depth, recurse);
    if (!Dialect.isAnsible()) {
      // In a graph's own dialect, what the body changes has no effect on the condition.
      loop.length();
    }
    if (!loop.advance()) {
      return interpreter.inScope(outer.inner(), () -> interpreter.render(otherwise));
    }
    StringBuilder text = new StringBuilder();
    do {
      LocalScope scope = scopeFor(loop.item(), outer, interpreter);
      scope.put("loop", loop);
      SizeLimits.append(text, interpreter.inScope(scope, () -> interpreter.render(body)));
    } while (loop.advance());
    return text.toString();
  }

  private LocalScope scopeFor(Object item, LocalScope outer, Interpreter interpreter) {
    interpreter.state().countSteps(4);
    LocalScope scope = outer.inner();
    content.reach(interpreter).target().assign(item, scope);
    return scope;
  }
}
