package dev.tend.service.template.runtime;

import dev.tend.service.template.runtime.TemplateCollections.Namespace;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The functions that a template can call by a bare name, besides its own macros and lookups. */
public final class BuiltinFunctions {
  /** The value of {@code omit}. As in Ansible, it is text that nothing else would equal. */
  public static final String OMIT = "__omit_place_holder__5b0e6f1c9a7d4e32";

  public static final BuiltinTable ALL = new BuiltinTable("function");

  static {
    ALL.add("range", BuiltinFunctions::range);
    ALL.add("namespace", call -> CollectionMethods.update(new Namespace(), call));
    ALL.add("dict", call -> CollectionMethods.update(new LinkedHashMap<>(), call));
    ALL.add("cycler", call -> new Cycler(call.takeRemainingPositional()));
    ALL.add("joiner", call -> new Joiner(call.optional("sep", ", ")));
    ALL.add("undef", BuiltinFunctions::undefined);
  }

  private BuiltinFunctions() {}

  private static Object range(Invocation call) {
    long first = Conversions.toLong(call.required("start"));
    Object second = call.optional("stop");
    long step = call.optionalLong("step", 1);
    long start = second == null ? 0 : first;
    long stop = second == null ? first : Conversions.toLong(second);
    long count = Math.ceilDiv(Math.subtractExact(stop, start), step);
    SizeLimits.checkListSize(count);
    List<Object> numbers = new ArrayList<>();
    for (long i = 0; i < count; i++) {
      numbers.add(start + i * step);
    }
    return numbers;
  }

  private static Object undefined(Invocation call) {
    String hint = call.optionalText("hint", "");
    throw new TemplateException.Undefined(
        hint.isEmpty() || call.state().hasReadSecret()
            ? "this variable has no default; give it a value"
            : hint);
  }

  /** Gives its items in turn, and then starts again. */
  private static final class Cycler implements TemplateObject {
    private final List<Object> items;
    private int position;

    Cycler(List<Object> items) {
      if (items.isEmpty()) {
        throw new TemplateException("cycler needs at least one item");
      }
      this.items = items;
    }

    @Override
    public @Nullable Object attribute(String name) {
      return switch (name) {
        case "current" -> items.get(position);
        case "next" -> (TemplateFunction) _ -> moveTo(position + 1, items.get(position));
        case "reset" -> (TemplateFunction) _ -> moveTo(0, NoneValue.NO_RESULT);
        default -> null;
      };
    }

    private Object moveTo(int next, Object result) {
      position = next % items.size();
      return result;
    }
  }

  /** Gives empty text when it is first called, and the separator after that. */
  private static final class Joiner implements TemplateFunction {
    private final Object separator;
    private boolean used;

    Joiner(Object separator) {
      this.separator = separator;
    }

    @Override
    public Object call(List<Object> arguments) {
      Object result = used ? separator : "";
      used = true;
      return result;
    }
  }
}
