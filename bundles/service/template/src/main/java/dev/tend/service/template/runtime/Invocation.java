package dev.tend.service.template.runtime;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One call of a filter, test, method, function or macro: its subject, and its arguments. */
public final class Invocation {
  /** The {@code name=value} in a call. */
  public record NamedArgument(String name, Object value) {}

  private final RenderState state;
  private final String name;
  private final Object subject;
  private final List<Object> positional = new ArrayList<>();
  private final Map<String, Object> named = new LinkedHashMap<>();
  private int positionalsTaken;

  /** The subject may be a {@link TemplateException.Undefined}, which is thrown when it is read. */
  public Invocation(RenderState state, String name, Object subject, List<Object> arguments) {
    this.state = state;
    this.name = name;
    this.subject = subject;
    for (Object argument : arguments) {
      if (argument instanceof NamedArgument(String parameter, Object value)) {
        named.put(parameter, value);
      } else {
        positional.add(argument);
      }
    }
  }

  public RenderState state() {
    return state;
  }

  public String name() {
    return name;
  }

  public boolean isDefined() {
    return Conversions.isDefined(subject);
  }

  public Object subject() {
    if (subject instanceof TemplateException.Undefined undefined) {
      throw undefined;
    }
    return subject;
  }

  /** The subject as text. */
  public String text() {
    return Conversions.toText(subject());
  }

  /** The same, for the filters that in Python take no number, flag or none for text. */
  public String strictText() {
    return Conversions.toStrictText(subject());
  }

  /** The subject as text, even if it is a list or a map. */
  public String printed() {
    return Conversions.print(subject());
  }

  /** The subject as a new list. */
  public List<Object> items() {
    return itemsOf(subject());
  }

  /** The same, for the filters in which text in place of a list is unlikely to be a slip. */
  public List<Object> itemsOrCharacters() {
    if (!(subject() instanceof String text)) {
      return items();
    }
    SizeLimits.checkListSize(text.length());
    return itemsOf(text.codePoints().mapToObj(Character::toString).toList());
  }

  /** An argument as a new list. Empty text counts as an empty one. */
  public List<Object> itemsOf(Object value) {
    return value instanceof String text && text.isEmpty()
        ? new ArrayList<>()
        : Conversions.toList(value);
  }

  /** Takes an argument: the one of that name, or else the next that has none. */
  public @Nullable Object optional(String parameter) {
    Object value = takeNamed(parameter);
    return value == null && positionalsTaken < positional.size()
        ? positional.get(positionalsTaken++)
        : value;
  }

  public Object optional(String parameter, Object fallback) {
    return Objects.requireNonNullElse(optional(parameter), fallback);
  }

  /** Takes an argument for which none means the same as leaving it out. */
  public @Nullable Object unlessNone(String parameter) {
    Object value = optional(parameter);
    return value instanceof NoneValue ? null : value;
  }

  public boolean hasPositional() {
    return positionalsTaken < positional.size();
  }

  public Object required(String parameter) {
    Object value = optional(parameter);
    if (value == null) {
      throw new TemplateException(name + " needs the argument \"" + parameter + "\"");
    }
    return value;
  }

  public String requiredText(String parameter) {
    return Conversions.toText(required(parameter));
  }

  public String optionalText(String parameter, String fallback) {
    return Conversions.toText(optional(parameter, fallback));
  }

  public long optionalLong(String parameter, long fallback) {
    return Conversions.toLong(optional(parameter, fallback));
  }

  public boolean flag(String parameter) {
    return Conversions.isTrue(optional(parameter, false));
  }

  public @Nullable Object takeNamed(String parameter) {
    return named.remove(parameter);
  }

  public List<Object> takeRemainingPositional() {
    List<Object> rest = new ArrayList<>(positional.subList(positionalsTaken, positional.size()));
    positionalsTaken = positional.size();
    return rest;
  }

  /** Takes the arguments that are left, named ones last. */
  public List<Object> takeRemaining() {
    List<Object> rest = takeRemainingPositional();
    named.forEach((parameter, value) -> rest.add(new NamedArgument(parameter, value)));
    named.clear();
    return rest;
  }

  /** Returns the result, unless an argument went unused: a setting is never dropped silently. */
  public Object finish(Object result) {
    if (!named.isEmpty()) {
      String unused = named.keySet().iterator().next();
      String shown = state.isSecret(unused) ? "of that name" : '"' + unused + '"';
      throw new TemplateException(name + " has no argument " + shown);
    } else if (hasPositional()) {
      throw new TemplateException(name + " has too many arguments");
    } else if (result instanceof String text) {
      SizeLimits.checkTextLength(text.length());
    } else if (result instanceof ArrayList<?> made) {
      SizeLimits.checkListSize(made.size());
    }
    return state.countResult(result);
  }
}
