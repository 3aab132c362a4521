package dev.tend.service.template.filter;

import dev.tend.service.template.runtime.Dialect;
import dev.tend.service.template.runtime.Invocation;
import dev.tend.service.template.runtime.NoneValue;
import dev.tend.service.template.runtime.Operators;
import dev.tend.service.template.runtime.TemplateFunction;
import dev.tend.service.template.runtime.TypedScalar;
import java.util.List;
import java.util.Map;

/** The tests of a value's type. */
final class TypeTests {
  static final String NAMES =
      "defined undefined none None string number integer float boolean true True false False"
          + " mapping sequence iterable callable escaped";

  private TypeTests() {}

  static boolean apply(Invocation call) {
    if (call.name().equals("defined") || call.name().equals("undefined")) {
      return call.isDefined() == call.name().equals("defined");
    } else if (!call.isDefined() && Dialect.isAnsible() && !call.name().equals("iterable")) {
      // Jinja's undefined value can be called, although that always fails.
      return call.name().equals("callable");
    }
    Object value = call.subject();
    return switch (call.name()) {
      case "none", "None" -> value instanceof NoneValue;
      case "string" -> value instanceof String;
      case "number" -> Operators.isNumberOrFlag(value);
      case "integer" -> Operators.isNumber(value) && !isFraction(value);
      case "float" -> isFraction(value);
      case "boolean" -> TypedScalar.meaningOf(value) instanceof Boolean;
      case "true", "True" -> TypedScalar.meaningOf(value).equals(true);
      case "false", "False" -> TypedScalar.meaningOf(value).equals(false);
      case "mapping" -> value instanceof Map;
      case "sequence", "iterable" ->
          value instanceof List || value instanceof Map || value instanceof String;
      case "callable" -> value instanceof TemplateFunction;
      case "escaped" -> call.state().isMarkup(value);
      default -> throw new AssertionError(call.name());
    };
  }

  private static boolean isFraction(Object value) {
    return TypedScalar.meaningOf(value) instanceof Double;
  }
}
