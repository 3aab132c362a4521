package dev.tend.service.template.interpreter;

import dev.tend.service.template.runtime.Conversions;
import dev.tend.service.template.runtime.Invocation;
import dev.tend.service.template.runtime.Invocation.Macro;
import dev.tend.service.template.runtime.SizeLimits;
import dev.tend.service.template.runtime.TemplateCollections.Namespace;
import dev.tend.service.template.runtime.TemplateException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A piece of a parsed template. Its expressions are kept as text, each with the line on which its
 * tag ends, until the interpreter reaches them.
 */
interface Statement {
  /** Gives the text that this piece adds to the output. */
  String execute(Interpreter interpreter);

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

  /**
   * {@code {% for NAMES in LIST if CONDITION %}}, with what its {@code else} gives for no items.
   */
  record For(String head, int line, List<Statement> body, List<Statement> otherwise)
      implements Statement {
    private static final Pattern HEAD =
        Pattern.compile("(?s)\\s*\\(?(\\w+(?:\\s*,\\s*\\w+)*)\\)?\\s+in\\b(.+)");
    private static final Pattern STRING_BRACKET_OR_IF =
        Pattern.compile(
            "'(?:[^'\\\\]|\\\\.)*+'|\"(?:[^\"\\\\]|\\\\.)*+\"|[(\\[{]|[)\\]}]|\\sif\\b");

    @Override
    public String execute(Interpreter interpreter) {
      interpreter.state().moveToLine(line);
      Matcher parts = HEAD.matcher(head);
      if (!parts.matches()) {
        throw new TemplateException("a loop is written {% for NAME in LIST %}");
      }
      String names = parts.group(1);
      List<Object> items = items(parts.group(2), names, interpreter);
      if (items.isEmpty()) {
        LocalScope scope = new LocalScope(interpreter.locals());
        return interpreter.inScope(scope, () -> interpreter.render(otherwise));
      }
      StringBuilder text = new StringBuilder();
      for (int i = 0; i < items.size(); i++) {
        LocalScope scope = scopeFor(names, items.get(i), interpreter);
        scope.put("loop", loopVariable(items, i));
        SizeLimits.append(text, interpreter.inScope(scope, () -> interpreter.render(body)));
      }
      return text.toString();
    }

    private List<Object> items(String source, String names, Interpreter interpreter) {
      int clause = startOfIfClause(source);
      List<Object> items =
          Conversions.toList(interpreter.evaluate(source.substring(0, clause), line));
      if (clause < source.length()) {
        String condition = source.substring(clause + " if".length());
        Supplier<Boolean> holds = () -> Conversions.isTrue(interpreter.evaluate(condition, line));
        items.removeIf(item -> !interpreter.inScope(scopeFor(names, item, interpreter), holds));
      }
      return items;
    }

    /** Where an {@code if} stands outside quotes and brackets, or else the end. */
    private static int startOfIfClause(String source) {
      int depth = 0;
      for (Matcher found = STRING_BRACKET_OR_IF.matcher(source); found.find(); ) {
        char first = source.charAt(found.start());
        if ("([{".indexOf(first) >= 0) {
          depth++;
        } else if (")]}".indexOf(first) >= 0) {
          depth--;
        } else if (depth == 0 && Character.isWhitespace(first)) {
          return found.start();
        }
      }
      return source.length();
    }

    private LocalScope scopeFor(String names, Object item, Interpreter interpreter) {
      interpreter.state().moveToLine(line);
      interpreter.state().countSteps(5);
      LocalScope scope = new LocalScope(interpreter.locals());
      scope.assign(names, item);
      return scope;
    }

    private static Map<String, Object> loopVariable(List<Object> items, int index) {
      long left = (long) items.size() - index;
      Map<String, Object> loop = new HashMap<>();
      loop.put("index", index + 1L);
      loop.put("index0", (long) index);
      loop.put("revindex", left);
      loop.put("revindex0", left - 1);
      loop.put("first", index == 0);
      loop.put("last", left == 1);
      loop.put("length", (long) items.size());
      if (index > 0) {
        loop.put("previtem", items.get(index - 1));
      }
      if (left > 1) {
        loop.put("nextitem", items.get(index + 1));
      }
      return loop;
    }
  }

  /** {@code {% set NAMES = VALUE %}}, or the same for one entry of a namespace. */
  record SetValue(String head, int line) implements Statement {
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
  }

  /** {@code {% set NAME | FILTERS %}...{% endset %}}, where the filters are optional. */
  record SetBlock(String name, String head, int line, List<Statement> body) implements Statement {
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

  /** {@code {% macro NAME(A, B=DEFAULT) %}}. Its body sees the names around this definition. */
  record MacroDefinition(String head, int line, List<Statement> body) implements Statement {
    private record Parameter(String name, @Nullable Expression defaultValue) {}

    @Override
    public String execute(Interpreter interpreter) {
      var malformed = new TemplateException("a macro is written {% macro NAME(A, B=DEFAULT) %}");
      if (!(interpreter.parse(head, line) instanceof Expression.FunctionCall signature)) {
        throw malformed;
      }
      List<Parameter> parameters = new ArrayList<>();
      for (Expression written : signature.arguments()) {
        parameters.add(
            switch (written) {
              case Expression.Variable(String name) -> new Parameter(name, null);
              case Expression.Named(String name, Expression value) -> new Parameter(name, value);
              default -> throw malformed;
            });
      }
      LocalScope definedIn = interpreter.locals();
      Macro macro = call -> run(call, parameters, new LocalScope(definedIn), interpreter);
      definedIn.put(signature.name(), macro);
      return "";
    }

    private String run(
        Invocation call, List<Parameter> parameters, LocalScope scope, Interpreter interpreter) {
      int callersLine = interpreter.state().line();
      String text =
          interpreter.inScope(
              scope,
              () -> {
                parameters.forEach(it -> scope.put(it.name(), argument(it, call, interpreter)));
                return interpreter.render(body);
              });
      interpreter.state().moveToLine(callersLine);
      return text;
    }

    private static Object argument(Parameter parameter, Invocation call, Interpreter interpreter) {
      Object given = call.optional(parameter.name());
      if (given != null) {
        return given;
      }
      return parameter.defaultValue() == null
          ? new TemplateException.Undefined(
              call.name() + " needs the argument \"" + parameter.name() + "\"")
          : parameter.defaultValue().evaluate(interpreter);
    }
  }
}
