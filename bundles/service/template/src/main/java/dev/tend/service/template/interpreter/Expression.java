package dev.tend.service.template.interpreter;

import dev.tend.service.template.runtime.BuiltinFilters;
import dev.tend.service.template.runtime.BuiltinFunctions;
import dev.tend.service.template.runtime.BuiltinMethods;
import dev.tend.service.template.runtime.BuiltinTable;
import dev.tend.service.template.runtime.BuiltinTests;
import dev.tend.service.template.runtime.Conversions;
import dev.tend.service.template.runtime.Invocation;
import dev.tend.service.template.runtime.Invocation.Macro;
import dev.tend.service.template.runtime.Invocation.NamedArgument;
import dev.tend.service.template.runtime.NoneValue;
import dev.tend.service.template.runtime.Operators;
import dev.tend.service.template.runtime.SizeLimits;
import dev.tend.service.template.runtime.Subscripts;
import dev.tend.service.template.runtime.TemplateCollections.AppendableList;
import dev.tend.service.template.runtime.TemplateCollections.Tuple;
import dev.tend.service.template.runtime.TemplateException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A node of a parsed expression. It reaches plain data and the built-ins, and no Java object. A
 * node is a record if some rule looks at how it was written, and otherwise just a function.
 */
interface Expression {
  Object evaluate(Interpreter interpreter);

  static Expression constant(Object value) {
    return _ -> value;
  }

  static Expression list(List<Expression> items) {
    return interpreter -> {
      SizeLimits.checkListSize(items.size());
      return new AppendableList(evaluateAll(items, interpreter));
    };
  }

  static Expression map(List<Map.Entry<Expression, Expression>> entries) {
    return interpreter -> {
      Map<String, Object> map = new LinkedHashMap<>();
      for (Map.Entry<Expression, Expression> entry : entries) {
        String key = Conversions.toText(entry.getKey().evaluate(interpreter));
        map.put(key, entry.getValue().evaluate(interpreter));
      }
      return map;
    };
  }

  static Expression conditional(Expression condition, Expression ifTrue, Expression ifFalse) {
    return interpreter -> (condition.isTrue(interpreter) ? ifTrue : ifFalse).evaluate(interpreter);
  }

  /** {@code or} stops at a left side that is true, and {@code and} at one that is false. */
  default Expression shortCircuit(boolean stopsAt, Expression right) {
    return interpreter -> {
      Object left = evaluate(interpreter);
      return Conversions.isTrue(left) == stopsAt ? left : right.evaluate(interpreter);
    };
  }

  /** Brackets hide an expression from the rules that look at how it was written. */
  default Expression inBrackets() {
    return interpreter -> evaluate(interpreter);
  }

  default Expression not() {
    return interpreter -> !isTrue(interpreter);
  }

  default Expression negative() {
    return interpreter -> Operators.negate(evaluate(interpreter));
  }

  default Expression slice(Expression start, Expression end) {
    return interpreter ->
        Subscripts.slice(
            evaluate(interpreter),
            start.evaluate(interpreter),
            end.evaluate(interpreter),
            interpreter.state());
  }

  default Expression method(String name, List<Expression> arguments) {
    return interpreter ->
        call(BuiltinMethods.ALL, name, evaluate(interpreter), arguments, interpreter);
  }

  default Expression test(String name, List<Expression> arguments) {
    return interpreter ->
        call(BuiltinTests.ALL, name, valueOrUndefined(interpreter), arguments, interpreter);
  }

  default Expression filter(String name, List<Expression> arguments) {
    boolean isDefault = name.equals("default") || name.equals("d");
    boolean onlyIfUndefined = arguments.size() == 1 && !(arguments.getFirst() instanceof Named);
    return interpreter -> {
      Object value = valueOrUndefined(interpreter);
      // A default that is not needed is not evaluated, so it may itself be undefined.
      return isDefault
              && Conversions.isDefined(value)
              && (onlyIfUndefined || BuiltinFilters.isSet(value))
          ? value
          : call(BuiltinFilters.ALL, name, value, arguments, interpreter);
    };
  }

  record Variable(String name) implements Expression {
    @Override
    public Object evaluate(Interpreter interpreter) {
      return interpreter.lookUp(name);
    }
  }

  record TupleLiteral(List<Expression> items) implements Expression {
    @Override
    public Object evaluate(Interpreter interpreter) {
      return new Tuple(evaluateAll(items, interpreter));
    }
  }

  record Attribute(Expression container, String name) implements Expression {
    @Override
    public Object evaluate(Interpreter interpreter) {
      return Subscripts.get(container.evaluate(interpreter), name, describe(container), true);
    }
  }

  record Subscript(Expression container, Expression key) implements Expression {
    @Override
    public Object evaluate(Interpreter interpreter) {
      Object value = container.evaluate(interpreter);
      String text = Conversions.toText(key.evaluate(interpreter));
      return Subscripts.get(value, text, describe(container), !interpreter.state().hasReadSecret());
    }
  }

  record Binary(String operator, Expression left, Expression right) implements Expression {
    @Override
    public Object evaluate(Interpreter interpreter) {
      Object a = left.evaluate(interpreter);
      Object b = right.evaluate(interpreter);
      // In 'n' ~ a + 1, Jinja joins first, and then cannot add.
      if (operator.equals("+")
          && left instanceof Binary inner
          && inner.operator.equals("~")
          && Operators.isNumber(b)) {
        throw new TemplateException(
            "~ comes before +, which then has text and a number; put the sum in (...)");
      }
      return interpreter.state().countResult(Operators.apply(operator, a, b));
    }
  }

  record Named(String name, Expression value) implements Expression {
    @Override
    public Object evaluate(Interpreter interpreter) {
      return new NamedArgument(name, value.evaluate(interpreter));
    }
  }

  record FunctionCall(String name, List<Expression> arguments) implements Expression {
    @Override
    public Object evaluate(Interpreter interpreter) {
      if (!(interpreter.locals().get(name) instanceof Macro macro)) {
        return call(BuiltinFunctions.ALL, name, NoneValue.NONE, arguments, interpreter);
      }
      List<Object> values = evaluateAll(arguments, interpreter);
      Invocation call = new Invocation(interpreter.state(), name, NoneValue.NONE, values);
      return call.finish(macro.call(call));
    }
  }

  private boolean isTrue(Interpreter interpreter) {
    return Conversions.isTrue(evaluate(interpreter));
  }

  private Object valueOrUndefined(Interpreter interpreter) {
    try {
      return evaluate(interpreter);
    } catch (TemplateException.Undefined undefined) {
      return undefined;
    }
  }

  private static Object call(
      BuiltinTable table,
      String name,
      Object subject,
      List<Expression> arguments,
      Interpreter interpreter) {
    return table.apply(interpreter.state(), name, subject, evaluateAll(arguments, interpreter));
  }

  private static List<Object> evaluateAll(List<Expression> expressions, Interpreter interpreter) {
    List<Object> values = new ArrayList<>(expressions.size());
    for (Expression expression : expressions) {
      values.add(expression.evaluate(interpreter));
    }
    return values;
  }

  /** What a message calls a container. */
  private static String describe(Expression expression) {
    if (expression instanceof Attribute attribute) {
      return describe(attribute.container()) + "." + attribute.name();
    } else if (expression instanceof Subscript subscript) {
      return describe(subscript.container()) + "[...]";
    }
    return expression instanceof Variable variable ? variable.name() : "the value";
  }
}
