package dev.tend.service.template.interpreter;

import dev.tend.service.template.runtime.TemplateCollections.Namespace;
import dev.tend.service.template.runtime.TemplateException;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** {@code {% set NAMES = VALUE %}}, or the same for one entry of a namespace. */
record SetStatement(String head, int line) implements Statement {
  private static final Pattern ASSIGNMENT =
      Pattern.compile("(?s)\\s*(?:(\\w+)\\.(\\w+)|(\\w+(?:\\s*,\\s*\\w+)*))\\s*=(.+)");

  @Override
  public String execute(Interpreter interpreter) {
    interpreter.state().moveToLine(line);
    Matcher assignment = ASSIGNMENT.matcher(head);
    if (!assignment.matches()) {
      throw new TemplateException(
          "set is written {% set NAME = VALUE %}; to change a map, use combine");
    }
    // The brackets make a tuple of values between commas, and change nothing else.
    String source = assignment.group(4).strip();
    Object value = interpreter.evaluate(source.contains(",") ? "(" + source + ")" : source, line);
    if (assignment.group(3) != null) {
      interpreter.locals().assign(assignment.group(3), value);
    } else if (interpreter.lookUp(assignment.group(1)) instanceof Namespace namespace) {
      namespace.put(assignment.group(2), value);
    } else {
      throw new TemplateException(
          "set changes a part only of a namespace(); to change a map, use combine");
    }
    return "";
  }

  /** {@code {% set NAME | FILTERS %}...{% endset %}}, where the filters are optional. */
  record Block(String name, String head, int line, List<Statement> body) implements Statement {
    static final Pattern HEAD = Pattern.compile("(?s)\\s*(\\w+)\\s*(\\|.+)?");

    @Override
    public String execute(Interpreter interpreter) {
      interpreter.state().moveToLine(line);
      LocalScope inner = new LocalScope(interpreter.locals());
      Supplier<Object> filteredBody =
          () -> {
            inner.put(name, interpreter.render(body));
            return interpreter.evaluate(head, line);
          };
      interpreter.locals().put(name, interpreter.inScope(inner, filteredBody));
      return "";
    }
  }
}
