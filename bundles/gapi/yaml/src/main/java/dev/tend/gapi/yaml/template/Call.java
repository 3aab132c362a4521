package dev.tend.gapi.yaml.template;

import com.hubspot.jinjava.el.ext.NamedParameter;
import com.hubspot.jinjava.util.ObjectTruthValue;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One use of a filter, test, method or function: what it is applied to, and its arguments. */
final class Call {
  final Rendering rendering;
  final String name;
  private final Object subject;
  private final List<Object> arguments;
  private final List<Object> positional = new ArrayList<>();
  private final Map<String, Object> named = new LinkedHashMap<>();
  private int taken;

  /** The subject may be a {@link Mistake.Undefined}, which is thrown when it is read. */
  Call(Rendering rendering, String name, Object subject, List<Object> arguments) {
    this.rendering = rendering;
    this.name = name;
    this.subject = subject;
    this.arguments = arguments;
    for (Object argument : arguments) {
      if (argument instanceof NamedParameter parameter) {
        named.put(parameter.getName(), Data.orNone(parameter.getValue()));
      } else {
        positional.add(argument);
      }
    }
  }

  boolean isDefined() {
    return !(subject instanceof Mistake.Undefined || subject instanceof Data.Omitted);
  }

  Object subject() {
    if (subject instanceof Mistake.Undefined undefined) {
      throw undefined;
    }
    return subject;
  }

  String text() {
    return Data.text(subject());
  }

  List<Object> items() {
    List<Object> items = Data.items(subject());
    rendering.spend(items.size() / 10);
    return items;
  }

  /** Takes an argument: the one of that name, or else the next that has none. */
  @Nullable Object optional(String parameter) {
    Object value = byName(parameter);
    return value == null && taken < positional.size() ? positional.get(taken++) : value;
  }

  Object optional(String parameter, Object fallback) {
    Object value = optional(parameter);
    return value == null ? fallback : value;
  }

  Object required(String parameter) {
    Object value = optional(parameter);
    if (value == null) {
      throw new Mistake(name + " needs the argument \"" + parameter + "\"");
    }
    return value;
  }

  String text(String parameter) {
    return Data.text(required(parameter));
  }

  boolean flag(String parameter) {
    return ObjectTruthValue.evaluate(optional(parameter));
  }

  @Nullable Object byName(String parameter) {
    return named.remove(parameter);
  }

  List<Object> restWithoutNames() {
    List<Object> rest = new ArrayList<>(positional.subList(taken, positional.size()));
    taken = positional.size();
    return rest;
  }

  /** Takes the arguments that are left, named ones last. */
  List<Object> rest() {
    List<Object> rest = restWithoutNames();
    for (Object argument : arguments) {
      if (argument instanceof NamedParameter parameter && byName(parameter.getName()) != null) {
        rest.add(parameter);
      }
    }
    return rest;
  }

  /** Passes a result, unless an argument went unused: a setting must never be dropped silently. */
  Object checked(Object result) {
    if (!named.isEmpty()) {
      throw new Mistake(name + " has no argument \"" + named.keySet().iterator().next() + "\"");
    } else if (taken < positional.size()) {
      throw new Mistake(name + " has too many arguments");
    } else if (result instanceof String text) {
      Data.checkLength(text.length());
    }
    rendering.spend(weight(result));
    return result;
  }

  /** About how many steps it took to make a value. */
  static long weight(Object value) {
    if (value instanceof String text) {
      return 1L + text.length() / 1000;
    }
    return value instanceof ArrayList<?> made ? 1L + made.size() / 10 : 1;
  }
}
