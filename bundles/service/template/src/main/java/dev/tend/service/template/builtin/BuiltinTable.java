package dev.tend.service.template.builtin;

import dev.tend.api.graph.Spelling;
import dev.tend.service.template.runtime.Invocation;
import dev.tend.service.template.runtime.TemplateException;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/** The filters, the tests, the methods or the functions, by name. A template can call no others. */
final class BuiltinTable {
  private final String category;
  private final Map<String, Function<Invocation, Object>> entries = new TreeMap<>();

  BuiltinTable(String category) {
    this.category = category;
  }

  /** Adds an entry under each of the names, which spaces separate. */
  void add(String names, Function<Invocation, Object> entry) {
    for (String name : names.split(" ", -1)) {
      entries.put(name, entry);
    }
  }

  Object apply(Invocation call) {
    Function<Invocation, Object> entry = entries.get(call.name());
    if (entry == null) {
      // The filters map and select take the name as an argument, so it may be a secret.
      String name = call.state().isSecret(call.name()) ? "of that name" : '"' + call.name() + '"';
      throw new TemplateException(
          "there is no " + category + " " + name + Spelling.hint(call.name(), entries.keySet()));
    }
    Object result;
    try {
      result = entry.apply(call);
    } catch (TemplateException mistake) {
      throw mistake;
    } catch (RuntimeException refused) {
      throw new TemplateException(
          "the " + category + " " + call.name() + " cannot work with these values");
    }
    return call.finish(result);
  }
}
