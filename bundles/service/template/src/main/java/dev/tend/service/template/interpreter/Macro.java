package dev.tend.service.template.interpreter;

import dev.tend.service.template.interpreter.TemplateLexer.Tag;
import dev.tend.service.template.runtime.Conversions;
import dev.tend.service.template.runtime.Invocation.NamedArgument;
import dev.tend.service.template.runtime.RenderState.Source;
import dev.tend.service.template.runtime.TemplateCollections.Tuple;
import dev.tend.service.template.runtime.TemplateException;
import dev.tend.service.template.runtime.TemplateFunction;
import dev.tend.service.template.runtime.TemplateObject;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A macro, or the body of a {@code call}. It sees the names around its definition. */
record Macro(
    Signature signature, Body body, LocalScope definedIn, Source source, Interpreter interpreter)
    implements TemplateFunction, TemplateObject {
  /** The names that give a macro further arguments, if its body has them. */
  static final Set<String> SPECIAL_NAMES = Set.of("varargs", "kwargs", "caller");

  record Parameter(String name, @Nullable Expression defaultValue) {}

  record Signature(String name, List<Parameter> parameters) {}

  record Body(List<Statement> statements, Set<String> specialNames) {}

  private record CallHead(Signature caller, CallExpressions.Call call) {}

  /** {@code {% macro NAME(A, B=DEFAULT) %}}. */
  static Statement definition(Tag tag, Body body) {
    TagContent<Signature> head =
        tag.content(
            "a macro is written {% macro NAME(A, B=DEFAULT) %}",
            parser -> new Signature(parser.tokens().name(), parameters(parser)));
    return interpreter -> {
      Signature signature = head.reach(interpreter);
      interpreter.locals().put(signature.name(), definedHere(signature, body, interpreter));
      return "";
    };
  }

  /** {@code {% call(A) NAME(B) %}}, which hands its body to a macro as {@code caller}. */
  static Statement callBlock(Tag tag, Body body) {
    TagContent<CallHead> content =
        tag.content("call is written {% call MACRO(ARGUMENTS) %}", Macro::callHead);
    return interpreter -> {
      if (interpreter.locals().isSilent()) {
        return "";
      }
      CallHead head = content.reach(interpreter);
      var caller = new NamedArgument("caller", definedHere(head.caller(), body, interpreter));
      return Conversions.print(head.call().evaluateWith(List.of(caller), interpreter));
    };
  }

  private static CallHead callHead(ExpressionParser parser) {
    List<Parameter> parameters = parser.tokens().isNext("(") ? parameters(parser) : List.of();
    if (parser.expression() instanceof CallExpressions.Call call) {
      return new CallHead(new Signature("caller", parameters), call);
    }
    throw parser.tokens().unreadable();
  }

  private static List<Parameter> parameters(ExpressionParser parser) {
    TokenReader tokens = parser.tokens();
    tokens.expect("(");
    return tokens.separatedByCommas(
        () -> new Parameter(tokens.name(), tokens.take("=") ? parser.expression() : null), ")");
  }

  private static Macro definedHere(Signature signature, Body body, Interpreter interpreter) {
    return new Macro(
        signature, body, interpreter.locals(), interpreter.state().source(), interpreter);
  }

  @Override
  public Object call(List<Object> arguments) {
    LocalScope scope = bind(arguments);
    int line = interpreter.state().line();
    return interpreter.inSource(
        source,
        scope,
        () -> {
          interpreter.state().moveToLine(line);
          for (Parameter parameter : signature.parameters()) {
            if (scope.own(parameter.name()) == null) {
              scope.put(parameter.name(), defaultOf(parameter));
            }
          }
          return interpreter.render(body.statements());
        });
  }

  private Object defaultOf(Parameter parameter) {
    return parameter.defaultValue() == null
        ? new TemplateException.Undefined(
            signature.name() + " needs the argument \"" + parameter.name() + "\"")
        : parameter.defaultValue().valueOrUndefined(interpreter);
  }

  /** A scope with the arguments that were given. */
  private LocalScope bind(List<Object> arguments) {
    Deque<Object> positional = new ArrayDeque<>();
    Map<String, Object> named = new LinkedHashMap<>();
    for (Object argument : arguments) {
      if (argument instanceof NamedArgument(String name, Object value)) {
        named.put(name, value);
      } else {
        positional.add(argument);
      }
    }
    LocalScope scope = definedIn.capturing();
    if (takes("caller")) {
      Object caller = named.remove("caller");
      String cure = " uses caller; call it with {% call " + signature.name() + "(...) %}";
      scope.put(
          "caller",
          caller != null ? caller : new TemplateException.Undefined(signature.name() + cure));
    }
    for (Parameter parameter : signature.parameters()) {
      // Under kwargs, a name that a positional argument has filled is one more entry.
      boolean byName =
          named.containsKey(parameter.name()) && (positional.isEmpty() || !takes("kwargs"));
      Object given = byName ? named.remove(parameter.name()) : positional.poll();
      if (given != null) {
        scope.put(parameter.name(), given);
      }
    }
    if (takes("kwargs")) {
      scope.put("kwargs", named);
    } else if (!named.isEmpty()) {
      String unused = interpreter.quoteUnlessSecret(named.keySet().iterator().next());
      throw new TemplateException(signature.name() + " has no argument " + unused);
    }
    if (takes("varargs")) {
      scope.put("varargs", new Tuple(List.copyOf(positional)));
    } else if (!positional.isEmpty()) {
      throw new TemplateException(signature.name() + " has too many arguments");
    }
    return scope;
  }

  private boolean takes(String specialName) {
    return body.specialNames().contains(specialName) && !parameterNames().contains(specialName);
  }

  private List<String> parameterNames() {
    return signature.parameters().stream().map(Parameter::name).toList();
  }

  @Override
  public @Nullable Object attribute(String name) {
    return switch (name) {
      case "name" -> signature.name();
      case "arguments" -> new Tuple(parameterNames());
      case "catch_varargs" -> takes("varargs");
      case "catch_kwargs" -> takes("kwargs");
      case "caller" -> takes("caller");
      default -> null;
    };
  }
}
