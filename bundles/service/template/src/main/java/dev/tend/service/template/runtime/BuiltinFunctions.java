package dev.tend.service.template.runtime;

import dev.tend.service.template.runtime.Invocation.NamedArgument;
import dev.tend.service.template.runtime.TemplateCollections.Namespace;
import java.util.ArrayList;
import java.util.List;

/** The functions that a template can call by a bare name, besides its own macros. */
public final class BuiltinFunctions {
  public static final BuiltinTable ALL = new BuiltinTable("function");

  static {
    ALL.add("range", BuiltinFunctions::range);
    ALL.add("namespace", BuiltinFunctions::namespace);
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

  private static Object namespace(Invocation call) {
    Namespace namespace = new Namespace();
    for (Object argument : call.takeRemaining()) {
      if (!(argument instanceof NamedArgument setting)) {
        throw new TemplateException("namespace takes name=value arguments");
      }
      namespace.put(setting.name(), setting.value());
    }
    return namespace;
  }
}
