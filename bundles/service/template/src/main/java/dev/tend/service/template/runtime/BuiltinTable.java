package dev.tend.service.template.runtime;

import dev.tend.api.graph.Spelling;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/** The filters, the tests, the methods or the functions, by name. A template can call no others. */
public final class BuiltinTable {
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

  /** Calls an entry. The subject may be a {@link TemplateException.Undefined}. */
  public Object apply(RenderState state, String name, Object subject, List<Object> arguments) {
    Function<Invocation, Object> entry = entries.get(name);
    if (entry == null) {
      // The filters map and select take the name as an argument, so it may be a secret.
      String shown = state.isSecret(name) ? "of that name" : '"' + name + '"';
      throw new TemplateException(
          "there is no " + category + " " + shown + Spelling.hint(name, entries.keySet()));
    }
    return MarkTracker.applyBuiltin(
        state,
        category,
        name,
        subject,
        arguments,
        (value, values) -> run(entry, new Invocation(state, name, value, values)));
  }

  private Object run(Function<Invocation, Object> entry, Invocation call) {
    try {
      return call.finish(entry.apply(call));
    } catch (TemplateException mistake) {
      throw mistake;
    } catch (RuntimeException refused) {
      throw new TemplateException(
          "the " + category + " " + call.name() + " cannot work with these values");
    }
  }
}
