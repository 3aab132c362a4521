package dev.tend.service.template.interpreter;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.service.template.runtime.Conversions;
import dev.tend.service.template.runtime.Invocation.NamedArgument;
import dev.tend.service.template.runtime.NoneValue;
import dev.tend.service.template.runtime.RenderState;
import dev.tend.service.template.runtime.SizeLimits;
import dev.tend.service.template.runtime.TemplateException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs one template or condition, and holds the local names that are in scope meanwhile. */
public final class Interpreter {
  private static final int MAX_DEPTH = 50;

  /** Keeps the trees of templates and expressions, so that each text is parsed once. */
  public static final class ParseCache {
    private final Map<String, List<Statement>> templates = new HashMap<>();
    private final Map<String, Expression> expressions = new HashMap<>();
  }

  private final ParseCache parsed;
  private final RenderState state;
  private final Function<String, Object> variables;
  private LocalScope locals = new LocalScope(null);
  private int depth;

  /** The expression that was printed last if it gave empty text, and otherwise null. */
  private @Nullable String lastEmptyOutput;

  /** The function gives a variable's value, or throws a {@link TemplateException}. */
  public Interpreter(ParseCache parsed, RenderState state, Function<String, Object> variables) {
    this.parsed = parsed;
    this.state = state;
    this.variables = variables;
  }

  public String runTemplate(String source) throws InvalidGraphException {
    String text;
    try {
      text =
          render(
              parsed.templates.computeIfAbsent(source, _ -> TemplateParser.parse(source, state)));
    } catch (RuntimeException | StackOverflowError failure) {
      throw explain(failure);
    }
    // As in Ansible, the text ends in at least as many line breaks as its template.
    text += "\n".repeat(Math.max(0, finalLineBreaks(source) - finalLineBreaks(text)));
    noteEmptyEndOfPath(source, text);
    return text;
  }

  public boolean runCondition(String expression) throws InvalidGraphException {
    try {
      return Conversions.isTrue(evaluate(expression, 1));
    } catch (RuntimeException | StackOverflowError failure) {
      throw explain(failure);
    }
  }

  /** Only our own messages are shown, because those of the JDK may quote a secret. */
  private InvalidGraphException explain(Throwable failure) {
    if (failure.getCause() instanceof InvalidGraphException faultyVariable) {
      return faultyVariable;
    }
    String message =
        switch (failure) {
          case TemplateException mistake -> String.valueOf(mistake.getMessage());
          case StackOverflowError _ -> "the template or its values are nested too deeply";
          default -> "the template cannot be rendered; check the statement and its values";
        };
    return new InvalidGraphException(List.of(state.problem(message)));
  }

  private static int finalLineBreaks(String text) {
    int end = text.length();
    while (end > 0 && text.charAt(end - 1) == '\n') {
      end--;
    }
    return text.length() - end;
  }

  /**
   * Takes "/srv/" for a mistake if the template was "/srv/{{ site }}", unless the expression
   * provides for an empty value. Nobody could tell later that the path's last part is empty, and it
   * names the folder above the one that was meant.
   */
  private void noteEmptyEndOfPath(String source, String text) {
    if (lastEmptyOutput != null
        && source.endsWith("}}")
        && text.matches("/(\\S*/)?")
        && source.matches("(?s).*/\\{\\{[^{}]*}}")
        && !lastEmptyOutput.matches("(?s).*(\\| *(default|d)\\b|\\bif\\b|\\bternary\\b).*")) {
      noteMissingPart(
          lastEmptyOutput,
          "is empty, so this path names the directory above; give it a value, or if that is meant");
    }
  }

  private void noteMissingPart(String expression, String why) {
    state.noteMissingPart(
        state.problem("{{ " + expression.strip() + " }} " + why + ", add | default('', true)"));
  }

  RenderState state() {
    return state;
  }

  String render(List<Statement> statements) {
    StringBuilder output = new StringBuilder();
    for (Statement statement : statements) {
      state.countSteps(1);
      SizeLimits.append(output, statement.execute(this));
    }
    return output.toString();
  }

  /** The text of a {@code {{ }}}. */
  String print(String expression, int line) {
    Object value = evaluate(expression, line);
    if (value instanceof NoneValue) {
      noteMissingPart(expression, "has no value; give it one, or if it may be empty");
      return "";
    }
    String text = Conversions.print(value);
    lastEmptyOutput = text.isEmpty() ? expression : null;
    return text;
  }

  /** An expression is parsed when it is first reached, so a branch not taken may hold mistakes. */
  Expression parse(String expression, int line) {
    state.moveToLine(line);
    return parsed.expressions.computeIfAbsent(expression, ExpressionParser::parse);
  }

  Object evaluate(String expression, int line) {
    Expression tree = parse(expression, line);
    state.countSteps(1);
    Object value = tree.evaluate(this);
    if (value instanceof NamedArgument) {
      throw ExpressionParser.singleEqualsSign();
    }
    return value;
  }

  Object lookUp(String name) {
    Object local = locals.get(name);
    if (local instanceof TemplateException.Undefined missingArgument) {
      throw missingArgument;
    }
    return local != null ? local : variables.apply(name);
  }

  LocalScope locals() {
    return locals;
  }

  <T> T inScope(LocalScope inner, Supplier<T> work) {
    if (depth >= MAX_DEPTH) {
      throw new TemplateException("macros and loops are nested more than " + MAX_DEPTH + " deep");
    }
    LocalScope outer = locals;
    locals = inner;
    depth++;
    try {
      return work.get();
    } finally {
      depth--;
      locals = outer;
    }
  }
}
