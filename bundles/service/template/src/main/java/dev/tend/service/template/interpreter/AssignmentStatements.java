package dev.tend.service.template.interpreter;

import dev.tend.service.template.interpreter.TemplateLexer.Tag;
import dev.tend.service.template.runtime.Conversions;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** The statements {@code set}, {@code with} and {@code filter}. */
final class AssignmentStatements {
  private static final Pattern BLOCK_HEAD = Pattern.compile("(?s)\\s*[\\w.]+\\s*(\\|.+)?");
  private static final String SET_USAGE =
      "set is written {% set NAME = VALUE %}; to change a map, use combine";

  /** The name under which a block's filters find its text. No template can write it. */
  private static final String BODY = "the text of the block";

  private record Assignment(AssignmentTarget target, Expression value) {}

  private AssignmentStatements() {}

  static boolean startsBlock(Tag set) {
    return BLOCK_HEAD.matcher(set.head()).matches();
  }

  /** {@code {% set NAMES = VALUE %}}. A value that is undefined is an error where it is used. */
  static Statement set(Tag tag) {
    TagContent<Assignment> head =
        tag.content(SET_USAGE, it -> new Assignment(target(it), it.expressionOrTuple()));
    return interpreter -> {
      Assignment assignment = head.reach(interpreter);
      Object value = assignment.value().valueOrUndefined(interpreter);
      assignment.target().assign(value, interpreter.locals());
      return "";
    };
  }

  private static AssignmentTarget target(ExpressionParser parser) {
    AssignmentTarget target = AssignmentTarget.parse(parser.tokens());
    parser.tokens().expect("=");
    return target;
  }

  /** {@code {% set NAME | FILTERS %}...{% endset %}}, where the filters are optional. */
  static Statement setBlock(Tag tag, List<Statement> body) {
    TagContent<Assignment> head =
        tag.content(
            SET_USAGE,
            it ->
                new Assignment(
                    AssignmentTarget.parse(it.tokens()),
                    it.filtered(new Expression.Variable(BODY))));
    return interpreter -> {
      Assignment assignment = head.reach(interpreter);
      Object value = filteredBody(assignment.value(), body, interpreter);
      assignment.target().assign(value, interpreter.locals());
      return "";
    };
  }

  /** {@code {% filter FILTERS %}...{% endfilter %}}. */
  static Statement filter(Tag tag, List<Statement> body) {
    TagContent<Expression> head =
        tag.content(
            "a filter block is written {% filter upper | trim %}",
            it -> it.filtered(it.filter(new Expression.Variable(BODY))));
    return interpreter ->
        interpreter.locals().isSilent()
            ? ""
            : Conversions.print(filteredBody(head.reach(interpreter), body, interpreter));
  }

  private static Object filteredBody(
      Expression filters, List<Statement> body, Interpreter interpreter) {
    int line = interpreter.state().line();
    LocalScope inner = interpreter.locals().capturing();
    return interpreter.inScope(
        inner,
        () -> {
          inner.put(BODY, interpreter.render(body));
          interpreter.state().moveToLine(line);
          return filters.evaluate(interpreter);
        });
  }

  /** {@code {% with A = 1, B = 2 %}...{% endwith %}}. Each value sees only the names outside. */
  static Statement with(Tag tag, List<Statement> body) {
    TagContent<List<Assignment>> head =
        tag.content("with is written {% with NAME = VALUE %}", AssignmentStatements::assignments);
    return interpreter -> {
      LocalScope inner = interpreter.locals().inner();
      for (Assignment assignment : head.reach(interpreter)) {
        assignment.target().assign(assignment.value().valueOrUndefined(interpreter), inner);
      }
      return interpreter.inScope(inner, () -> interpreter.render(body));
    };
  }

  private static List<Assignment> assignments(ExpressionParser parser) {
    List<Assignment> all = new ArrayList<>();
    while (!parser.tokens().isAtEnd() && (all.isEmpty() || parser.tokens().take(","))) {
      all.add(new Assignment(target(parser), parser.expression()));
    }
    return all;
  }
}
