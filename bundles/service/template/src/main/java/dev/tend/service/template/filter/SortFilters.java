package dev.tend.service.template.filter;

import dev.tend.service.template.runtime.Conversions;
import dev.tend.service.template.runtime.Invocation;
import dev.tend.service.template.runtime.Operators;
import dev.tend.service.template.runtime.TemplateCollections.Group;
import dev.tend.service.template.runtime.TemplateException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The filters that order items. Those that compare as equal keep their order. */
final class SortFilters {
  static final String NAMES = "sort min max dictsort groupby";

  private SortFilters() {}

  static Object apply(Invocation call) {
    return switch (call.name()) {
      case "sort" -> sorted(call, call.flag("reverse"));
      case "min" -> ListFilters.first(sorted(call, false));
      case "max" -> ListFilters.first(sorted(call, true));
      case "dictsort" -> sortedPairs(call);
      case "groupby" -> groups(call);
      default -> throw new AssertionError(call.name());
    };
  }

  private static List<Object> sorted(Invocation call, boolean reverse) {
    Comparator<Object> byValue = order(call, call.flag("case_sensitive"));
    Object paths = call.unlessNone("attribute");
    Comparator<Object> order = paths == null ? byValue : (_, _) -> 0;
    if (paths != null) {
      for (String path : Conversions.toText(paths).split(",", -1)) {
        order = order.thenComparing(item -> ItemAttributes.get(call, item, path), byValue);
      }
    }
    List<Object> items = call.items();
    items.sort(reverse ? order.reversed() : order);
    return items;
  }

  /** Lists compare item by item, and there the case of letters always counts. */
  private static Comparator<Object> order(Invocation call, boolean caseSensitive) {
    Comparator<Object> scalars = Operators.sortOrder(caseSensitive);
    return (a, b) -> {
      if (!(a instanceof List && b instanceof List)) {
        return scalars.compare(a, b);
      }
      List<Object> x = Conversions.toList(a);
      List<Object> y = Conversions.toList(b);
      call.state().countSteps(1L + (x.size() + y.size()) / 10);
      for (int i = 0; i < Math.min(x.size(), y.size()); i++) {
        if (!Operators.equal(x.get(i), y.get(i))) {
          return order(call, true).compare(x.get(i), y.get(i));
        }
      }
      return Integer.compare(x.size(), y.size());
    };
  }

  private static Object sortedPairs(Invocation call) {
    Comparator<Object> order = order(call, call.flag("case_sensitive"));
    int side = List.of("key", "value").indexOf(call.optionalText("by", "key"));
    if (side < 0) {
      throw new TemplateException("dictsort sorts by key or by value");
    }
    Comparator<List<Object>> bySide = Comparator.comparing(pair -> pair.get(side), order);
    List<List<Object>> pairs = MapFilters.pairs(call);
    pairs.sort(call.flag("reverse") ? bySide.reversed() : bySide);
    return pairs;
  }

  private static Object groups(Invocation call) {
    Object path = call.required("attribute");
    Object fallback = call.unlessNone("default");
    Comparator<Object> order = order(call, call.flag("case_sensitive"));
    List<Object> items = call.items();
    items.sort(Comparator.comparing(item -> grouper(call, item, path, fallback), order));
    List<Object> groups = new ArrayList<>();
    int start = 0;
    while (start < items.size()) {
      Object grouper = grouper(call, items.get(start), path, fallback);
      int end = start + 1;
      while (end < items.size()
          && order.compare(grouper, grouper(call, items.get(end), path, fallback)) == 0) {
        end++;
      }
      groups.add(new Group(grouper, new ArrayList<>(items.subList(start, end))));
      start = end;
    }
    return groups;
  }

  private static Object grouper(
      Invocation call, Object item, Object path, @Nullable Object fallback) {
    return fallback == null
        ? ItemAttributes.get(call, item, path)
        : ItemAttributes.getOr(call, item, path, fallback);
  }
}
