package dev.tend.service.template.interpreter;

import dev.tend.service.template.runtime.Invocation;
import dev.tend.service.template.runtime.Macro;
import dev.tend.service.template.runtime.TemplateException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code {% macro NAME(A, B=DEFAULT) %}}. Its body sees the names around this definition. */
record MacroStatement(String head, int line, List<Statement> body) implements Statement {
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
