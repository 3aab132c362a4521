package dev.tend.service.template.interpreter;

import dev.tend.service.template.filter.BuiltinFilters;
import dev.tend.service.template.filter.BuiltinTests;
import dev.tend.service.template.runtime.BuiltinFunctions;
import dev.tend.service.template.runtime.BuiltinMethods;
import dev.tend.service.template.runtime.BuiltinTable;
import dev.tend.service.template.runtime.Conversions;
import dev.tend.service.template.runtime.Invocation.NamedArgument;
import dev.tend.service.template.runtime.MarkedValue;
import dev.tend.service.template.runtime.NoneValue;
import dev.tend.service.template.runtime.Subscripts;
import dev.tend.service.template.runtime.TemplateCollections;
import dev.tend.service.template.runtime.TemplateException;
import dev.tend.service.template.runtime.TemplateFunction;
import dev.tend.service.template.runtime.TemplateObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The expressions that take arguments: filters, tests, and calls. */
final class CallExpressions {
  private static final Set<String> PASS_ON = Set.of("default", "d", "mandatory");

  private CallExpressions() {}

  /** The prefix is a name, "*" or "**", or is empty for an argument that has none. */
  record Argument(String prefix, Expression value) {}

  record Arguments(List<Argument> all) {
    static final Arguments NONE = new Arguments(List.of());

    static Arguments of(Expression only) {
      return new Arguments(List.of(new Argument("", only)));
    }

    List<Object> evaluate(Interpreter interpreter, boolean mayBeUndefined) {
      List<Object> values = new ArrayList<>(all.size());
      for (Argument argument : all) {
        Object value =
            mayBeUndefined
                ? argument.value().valueOrUndefined(interpreter)
                : argument.value().evaluate(interpreter);
        switch (argument.prefix()) {
          case "" -> values.add(value);
          case "*" -> values.addAll(Conversions.toList(unmarked(value)));
          case "**" -> values.addAll(named(Conversions.toMap(unmarked(value)), interpreter));
          default -> values.add(new NamedArgument(argument.prefix(), value));
        }
      }
      return values;
    }

    private static List<Object> named(Map<?, ?> map, Interpreter interpreter) {
      List<Object> values = new ArrayList<>();
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        String name = interpreter.state().noteComputedName(entry.getKey().toString());
        values.add(new NamedArgument(name, entry.getValue()));
      }
      return values;
    }

    private static Object unmarked(Object value) {
      if (value instanceof MarkedValue) {
        throw new TemplateException("what is made from a secret cannot follow * or **");
      }
      return value;
    }
  }

  record Filter(Expression subject, String name, Arguments arguments) implements Expression {
    private static final Set<String> KEEP_TEXT =
        Set.of("string", "to_json", "to_nice_json", "to_yaml", "to_nice_yaml");

    /** Whether Ansible leaves the result as text, even if it reads like a list or map. */
    boolean keepsText() {
      return KEEP_TEXT.contains(shortName());
    }

    private String shortName() {
      return name.substring(name.lastIndexOf('.') + 1);
    }

    @Override
    public Object evaluate(Interpreter interpreter) {
      boolean isDefault = shortName().equals("default") || name.equals("d");
      Object value = subjectOf(subject, isDefault, interpreter);
      // A default that is not needed is not evaluated, so it may itself be faulty.
      if (isDefault && !(value instanceof MarkedValue) && Conversions.isDefined(value)) {
        List<Argument> all = arguments.all();
        if ((all.size() == 1 && all.getFirst().prefix().isEmpty()) || BuiltinFilters.isSet(value)) {
          return value;
        }
      }
      List<Object> values =
          arguments.evaluate(interpreter, isDefault || shortName().equals("ternary"));
      Object result = apply(BuiltinFilters.ALL, name, value, values, interpreter);
      return keepsText() ? interpreter.keepAsText(result) : result;
    }
  }

  record Test(Expression subject, String name, Arguments arguments) implements Expression {
    @Override
    public Object evaluate(Interpreter interpreter) {
      Object value = subjectOf(subject, name.endsWith("defined"), interpreter);
      return apply(
          BuiltinTests.ALL, name, value, arguments.evaluate(interpreter, false), interpreter);
    }
  }

  /** A call of a function, a method or a macro. */
  record Call(Expression callee, Arguments arguments) implements Expression {
    @Override
    public Object evaluate(Interpreter interpreter) {
      return evaluateWith(List.of(), interpreter);
    }

    /** Makes the call with further arguments, which only a macro is given. */
    Object evaluateWith(List<Object> more, Interpreter interpreter) {
      Object function;
      if (callee instanceof Variable(String name)) {
        function = interpreter.locals().get(name);
        if (function instanceof TemplateException.Undefined missing) {
          throw missing;
        } else if (!(function instanceof TemplateFunction)) {
          return function(name, arguments.evaluate(interpreter, name.equals("dict")), interpreter);
        }
      } else if (callee instanceof Attribute(Expression container, String name)) {
        Object subject = container.evaluate(interpreter);
        if (!hasFunction(subject, name)) {
          List<Object> values = arguments.evaluate(interpreter, name.equals("get"));
          return apply(BuiltinMethods.ALL, name, subject, values, interpreter);
        }
        function = Subscripts.get(subject, name, Expression.describe(container), true);
      } else {
        function = callee.evaluate(interpreter);
      }
      if (!(function instanceof TemplateFunction callable)) {
        throw new TemplateException(Expression.describe(callee) + " cannot be called");
      }
      List<Object> values = arguments.evaluate(interpreter, true);
      values.addAll(more);
      return defined(interpreter.state().countResult(callable.call(values)));
    }

    private static boolean hasFunction(Object subject, String name) {
      return subject instanceof TemplateCollections.Namespace namespace
          ? namespace.get(name) instanceof TemplateFunction
          : subject instanceof TemplateObject && !(subject instanceof List);
    }
  }

  /** Calls a function that the language provides. No variable of the same name hides it. */
  static Object function(String name, List<Object> arguments, Interpreter interpreter) {
    return Lookups.FUNCTIONS.contains(name)
        ? Lookups.call(name, arguments, interpreter)
        : apply(BuiltinFunctions.ALL, name, NoneValue.NONE, arguments, interpreter);
  }

  private static Object subjectOf(
      Expression subject, boolean asksIfDefined, Interpreter interpreter) {
    return asksIfDefined && subject instanceof Expression.Variable(String name)
        ? interpreter.names().lookUpIfDeclared(name)
        : subject.valueOrUndefined(interpreter);
  }

  private static Object apply(
      BuiltinTable table,
      String name,
      Object subject,
      List<Object> arguments,
      Interpreter interpreter) {
    Object result = defined(table.apply(interpreter.state(), name, subject, arguments));
    if (interpreter.isKeptAsText(subject) && result.equals(subject) && !PASS_ON.contains(name)) {
      // In Python, even a trim that removes nothing makes a new, ordinary text.
      return new String((String) result);
    }
    return result instanceof List || result instanceof Map
        ? TemplateCollections.changeable(result)
        : result;
  }

  private static Object defined(Object value) {
    if (value instanceof TemplateException.Undefined undefined) {
      throw undefined;
    }
    return value;
  }
}
