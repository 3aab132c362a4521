package dev.tend.gapi.yaml.template;

import com.hubspot.jinjava.el.ext.NamedParameter;
import com.hubspot.jinjava.objects.Namespace;
import java.util.ArrayList;
import java.util.List;

/** What a template can call by a bare name: its own macros, and two functions. */
final class Functions {
  private static final Table ALL = new Table("function");

  static {
    ALL.add("range", Functions::range);
    ALL.add("namespace", Functions::namespace);
  }

  private Functions() {}

  static Object call(Call call) {
    return call.rendering.locals().get(call.name) instanceof MacroStatement.Macro macro
        ? macro.call(call)
        : ALL.apply(call);
  }

  private static Object range(Call call) {
    long first = Data.whole(call.required("start"));
    Object second = call.optional("stop");
    long step = Data.whole(call.optional("step", 1L));
    long start = second == null ? 0 : first;
    long stop = second == null ? first : Data.whole(second);
    long count = Math.ceilDiv(Math.subtractExact(stop, start), step);
    Data.checkSize(count);
    List<Object> numbers = new ArrayList<>();
    for (long i = 0; i < count; i++) {
      numbers.add(start + i * step);
    }
    return numbers;
  }

  private static Object namespace(Call call) {
    Namespace namespace = new Namespace();
    for (Object argument : call.rest()) {
      if (!(argument instanceof NamedParameter setting)) {
        throw new Mistake("namespace takes name=value arguments");
      }
      namespace.put(setting.getName(), Data.orNone(setting.getValue()));
    }
    return namespace;
  }
}
