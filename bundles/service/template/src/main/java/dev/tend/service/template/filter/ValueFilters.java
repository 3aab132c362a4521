package dev.tend.service.template.filter;

import dev.tend.service.template.runtime.Conversions;
import dev.tend.service.template.runtime.DateTimeValue;
import dev.tend.service.template.runtime.Dialect;
import dev.tend.service.template.runtime.Invocation;
import dev.tend.service.template.runtime.NoneValue;
import dev.tend.service.template.runtime.OmittedValue;
import dev.tend.service.template.runtime.TemplateCollections.Tuple;
import dev.tend.service.template.runtime.TemplateException;
import dev.tend.service.template.runtime.TypedScalar;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The filters for a value of any type, which may be undefined. */
final class ValueFilters {
  static final String NAMES = "default d mandatory string bool ternary type_debug";

  private ValueFilters() {}

  static Object apply(Invocation call) {
    return switch (call.name()) {
      case "default", "d" -> orDefault(call);
      case "mandatory" -> mandatory(call);
      case "string" -> call.printed();
      case "bool" -> bool(call);
      case "ternary" -> ternary(call);
      case "type_debug" -> pythonType(TypedScalar.meaningOf(call.subject()));
      default -> throw new AssertionError(call.name());
    };
  }

  private static Object orDefault(Invocation call) {
    Object fallback = call.optional("default_value", "");
    boolean alsoIfFalse = call.flag("boolean");
    return !call.isDefined() || (alsoIfFalse && !BuiltinFilters.isSet(call.subject()))
        ? fallback
        : call.subject();
  }

  private static Object mandatory(Invocation call) {
    Object message = call.unlessNone("msg");
    if (!call.isDefined() && message != null && !call.state().hasReadSecret()) {
      throw new TemplateException(Conversions.print(message));
    } else if (call.subject() instanceof OmittedValue && Dialect.isAnsible()) {
      throw new TemplateException("mandatory has no value; add an else to the if before it");
    }
    return call.subject();
  }

  private static Object bool(Invocation call) {
    if (call.subject() instanceof NoneValue none) {
      return Dialect.isAnsible() ? none : (Object) Conversions.isTrue(none);
    }
    String word = call.printed().toLowerCase(Locale.ROOT);
    Boolean truth = TypedScalar.truthOf(word);
    if (truth != null) {
      return truth;
    } else if (Dialect.isAnsible()) {
      return word.equals("1")
          || (TypedScalar.meaningOf(call.subject()) instanceof Number it && it.doubleValue() == 1);
    } else if (!word.matches("[01]?")) {
      throw new TemplateException("bool takes true, false, yes, no, on, off, 1 or 0");
    }
    return word.equals("1");
  }

  private static Object ternary(Invocation call) {
    Object ifTrue = call.required("true_val");
    Object ifFalse = call.required("false_val");
    Object ifNone = call.unlessNone("none_val");
    if (ifNone != null && call.subject() instanceof NoneValue) {
      return ifNone;
    }
    return Conversions.isTrue(call.subject()) ? ifTrue : ifFalse;
  }

  private static String pythonType(Object value) {
    return switch (value) {
      case Boolean _ -> "bool";
      case Double _ -> "float";
      case Number _ -> "int";
      case NoneValue _ -> "NoneType";
      case Tuple _ -> "tuple";
      case List<?> _ -> "list";
      case Map<?, ?> _ -> "dict";
      case DateTimeValue _ -> "datetime";
      default -> "str";
    };
  }
}
