package dev.tend.gapi.yaml.template;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The filters for maps. */
final class MapFilters {
  private MapFilters() {}

  static void addTo(Table filters) {
    filters.add("items", MapFilters::pairs);
    filters.add("dictsort", MapFilters::sortedPairs);
    filters.add("dict2items", call -> pairs(call).stream().map(MapFilters::keyAndValue).toList());
    filters.add("combine", MapFilters::combine);
  }

  static List<List<Object>> pairs(Call call) {
    Map<?, ?> map = Data.map(call.subject());
    return call.items().stream()
        .<List<Object>>map(key -> new Data.Tuple(List.of(key, Data.valueOf(map, key))))
        .toList();
  }

  private static Object sortedPairs(Call call) {
    Comparator<Object> order = ListFilters.order(call.flag("case_sensitive"));
    int side = List.of("key", "value").indexOf(Data.text(call.optional("by", "key")));
    if (side < 0) {
      throw new Mistake("dictsort sorts by key or by value");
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

  private static Object combine(Call call) {
    Map<Object, Object> all = new LinkedHashMap<>(Data.map(call.subject()));
    for (Object more = call.optional("map"); more != null; more = call.optional("map")) {
      all.putAll(Data.map(more));
    }
    return all;
  }
}
