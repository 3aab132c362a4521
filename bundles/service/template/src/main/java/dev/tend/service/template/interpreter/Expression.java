package dev.tend.service.template.interpreter;

import dev.tend.service.template.builtin.BuiltinFilters;
import dev.tend.service.template.builtin.BuiltinFunctions;
import dev.tend.service.template.builtin.BuiltinMethods;
import dev.tend.service.template.builtin.BuiltinTests;
import dev.tend.service.template.runtime.Conversions;
import dev.tend.service.template.runtime.Invocation;
import dev.tend.service.template.runtime.Macro;
import dev.tend.service.template.runtime.NamedArgument;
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

/** A node of a parsed expression. It reaches plain data and the built-ins, and no Java object. */
sealed interface Expression {
  Object evaluate(Interpreter interpreter);

  record Constant(Object value) implements Expression {
    @Override
    public Object evaluate(Interpreter interpreter) {
      return value;
    }
  }

  record Variable(String name) implements Expression {
    @Override
    public Object evaluate(Interpreter interpreter) {
      return interpreter.lookUp(name);
    }
  }

  /** The brackets stay in the tree, because some rules look at how an operand was written. */
  record Parenthesized(Expression inner) implements Expression {
    @Override
    public Object evaluate(Interpreter interpreter) {
      return inner.evaluate(interpreter);
    }
  }

  record ListLiteral(List<Expression> items) implements Expression {
    @Override
    public Object evaluate(Interpreter interpreter) {
      SizeLimits.checkListSize(items.size());
      return new AppendableList(evaluateAll(items, interpreter));
    }
  }

  record TupleLiteral(List<Expression> items) implements Expression {
    @Override
    public Object evaluate(Interpreter interpreter) {
      return new Tuple(evaluateAll(items, interpreter));
    }
  }

  record MapLiteral(List<Entry> entries) implements Expression {
    record Entry(Expression key, Expression value) {}

    @Override
    public Object evaluate(Interpreter interpreter) {
      Map<String, Object> map = new LinkedHashMap<>();
      for (Entry entry : entries) {
        String key = Conversions.toText(entry.key().evaluate(interpreter));
        map.put(key, entry.value().evaluate(interpreter));
      }
      return map;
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

  record Slice(Expression container, Expression start, Expression end) implements Expression {
    @Override
    public Object evaluate(Interpreter interpreter) {
      return Subscripts.slice(
          container.evaluate(interpreter),
          start.evaluate(interpreter),
          end.evaluate(interpreter),
          interpreter.state());
    }
  }

  record Negative(Expression operand) implements Expression {
    @Override
    public Object evaluate(Interpreter interpreter) {
      return Operators.negate(operand.evaluate(interpreter));
    }
  }

  record Not(Expression operand) implements Expression {
    @Override
    public Object evaluate(Interpreter interpreter) {
      return !Conversions.isTrue(operand.evaluate(interpreter));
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

  /** {@code or} stops at a left side that is true, and {@code and} at one that is false. */
  record ShortCircuit(boolean stopsAt, Expression left, Expression right) implements Expression {
    @Override
    public Object evaluate(Interpreter interpreter) {
      Object first = left.evaluate(interpreter);
      return Conversions.isTrue(first) == stopsAt ? first : right.evaluate(interpreter);
    }
  }

  record Conditional(Expression condition, Expression ifTrue, Expression ifFalse)
      implements Expression {
    @Override
    public Object evaluate(Interpreter interpreter) {
      boolean holds = Conversions.isTrue(condition.evaluate(interpreter));
      return (holds ? ifTrue : ifFalse).evaluate(interpreter);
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
      Invocation call = invocation(name, NoneValue.NONE, arguments, interpreter);
      return interpreter.locals().get(name) instanceof Macro macro
          ? call.finish(macro.call(call))
          : BuiltinFunctions.apply(call);
    }
  }

  record MethodCall(Expression subject, String name, List<Expression> arguments)
      implements Expression {
    @Override
    public Object evaluate(Interpreter interpreter) {
      Object value = subject.evaluate(interpreter);
      return BuiltinMethods.apply(invocation(name, value, arguments, interpreter));
    }
  }

  record FilterCall(Expression subject, String name, List<Expression> arguments)
      implements Expression {
    @Override
    public Object evaluate(Interpreter interpreter) {
      Object value = valueOrUndefined(subject, interpreter);
      return (name.equals("default") || name.equals("d")) && needsNoDefault(value)
          ? value
          : BuiltinFilters.apply(invocation(name, value, arguments, interpreter));
    }

    /** Whether the fallback can be left unevaluated, so that it may itself be undefined. */
    private boolean needsNoDefault(Object value) {
      boolean onlyIfUndefined = arguments.size() == 1 && !(arguments.getFirst() instanceof Named);
      return Conversions.isDefined(value) && (onlyIfUndefined || BuiltinFilters.isSet(value));
    }
  }

  record TestCall(Expression subject, String name, List<Expression> arguments)
      implements Expression {
    @Override
    public Object evaluate(Interpreter interpreter) {
      Object value = valueOrUndefined(subject, interpreter);
      return BuiltinTests.passes(invocation(name, value, arguments, interpreter));
    }
  }

  private static Object valueOrUndefined(Expression subject, Interpreter interpreter) {
    try {
      return subject.evaluate(interpreter);
    } catch (TemplateException.Undefined undefined) {
      return undefined;
    }
  }

  private static Invocation invocation(
      String name, Object subject, List<Expression> arguments, Interpreter interpreter) {
    return new Invocation(interpreter.state(), name, subject, evaluateAll(arguments, interpreter));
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
