package dev.tend.service.template.builtin;

import dev.tend.service.template.runtime.Conversions;
import dev.tend.service.template.runtime.Invocation;
import dev.tend.service.template.runtime.Operators;
import dev.tend.service.template.runtime.TemplateCollections.Tuple;
import dev.tend.service.template.runtime.TemplateException;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The filters for maps. */
final class MapFilters {
  private MapFilters() {}

  static void addTo(BuiltinTable filters) {
    filters.add("items", MapFilters::pairs);
    filters.add("dictsort", MapFilters::sortedPairs);
    filters.add("dict2items", call -> pairs(call).stream().map(MapFilters::keyAndValue).toList());
    filters.add("combine", MapFilters::combine);
  }

  static List<List<Object>> pairs(Invocation call) {
    Map<?, ?> map = Conversions.toMap(call.subject());
    return call.items().stream()
        .<List<Object>>map(key -> new Tuple(List.of(key, Conversions.valueFor(map, key))))
        .toList();
  }

  private static Object sortedPairs(Invocation call) {
    Comparator<Object> order = Operators.sortOrder(call.flag("case_sensitive"));
    int side = List.of("key", "value").indexOf(Conversions.toText(call.optional("by", "key")));
    if (side < 0) {
      throw new TemplateException("dictsort sorts by key or by value");
    }
    Comparator<List<Object>> bySide = Comparator.comparing(pair -> pair.get(side), order);
    return pairs(call).stream().sorted(call.flag("reverse") ? bySide.reversed() : bySide).toList();
  }

  private static Map<String, Object> keyAndValue(List<Object> pair) {
    Map<String, Object> item = new LinkedHashMap<>();
    item.put("key", pair.getFirst());
    item.put("value", pair.getLast());
    return item;
  }

  private static Object combine(Invocation call) {
    Map<Object, Object> all = new LinkedHashMap<>(Conversions.toMap(call.subject()));
    for (Object more = call.optional("map"); more != null; more = call.optional("map")) {
      all.putAll(Conversions.toMap(more));
    }
    return all;
  }
}
