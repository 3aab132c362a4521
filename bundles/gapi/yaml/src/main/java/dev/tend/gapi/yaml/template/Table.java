package dev.tend.gapi.yaml.template;

import dev.tend.api.graph.Spelling;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/** All that a template can call of one sort. What is not listed does not exist for it. */
final class Table {
  private final String sort;
  private final Map<String, Function<Call, Object>> entries = new TreeMap<>();

  Table(String sort) {
    this.sort = sort;
  }

  /** Adds an entry under each of the names, which spaces separate. */
  void add(String names, Function<Call, Object> entry) {
    for (String name : names.split(" ", -1)) {
      entries.put(name, entry);
    }
  }

  Object apply(Call call) {
    Function<Call, Object> entry = entries.get(call.name);
    if (entry == null) {
      // Under map and select, the name is a value like any other.
      String name = call.rendering.isSecret(call.name) ? "of that name" : '"' + call.name + '"';
      throw new Mistake(
          "there is no " + sort + " " + name + Spelling.hint(call.name, entries.keySet()));
    }
    Object result;
    try {
      result = entry.apply(call);
    } catch (Mistake mistake) {
      throw mistake;
    } catch (RuntimeException refused) {
      throw new Mistake("the " + sort + " " + call.name + " cannot work with these values");
    }
    return call.checked(result);
  }
}
