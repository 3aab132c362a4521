package dev.tend.service.template.runtime;

import dev.tend.service.template.runtime.TemplateCollections.Tuple;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The filters for lists and maps. An attribute that an item lacks is an error, as in Ansible. */
final class CollectionFilters {
  private CollectionFilters() {}

  static void addTo(BuiltinTable filters) {
    filters.add("length count", CollectionFilters::length);
    filters.add("list", Invocation::items);
    filters.add("first", call -> first(call.items()));
    filters.add("last", call -> first(call.items().reversed()));
    filters.add("reverse", call -> call.items().reversed());
    filters.add("join", CollectionFilters::join);
    filters.add("sort", call -> sorted(call, call.flag("reverse")));
    filters.add("min", call -> first(sorted(call, false)));
    filters.add("max", call -> first(sorted(call, true)));
    filters.add("sum", call -> attributes(call).stream().reduce(0L, Operators::add));
    filters.add("flatten", call -> flatten(call, call.items(), new ArrayList<>()));
    filters.add("unique", CollectionFilters::uniqueInAnyCase);
    filters.add(
        "union", call -> unique(Operators.add(call.items(), call.required("list")), _ -> true));
    filters.add("intersect", call -> unique(call.items(), inArgument(call)));
    filters.add("difference", call -> unique(call.items(), inArgument(call).negate()));
    filters.add("map", CollectionFilters::map);
    filters.add("select", call -> select(call, null, true));
    filters.add("reject", call -> select(call, null, false));
    filters.add("selectattr", call -> select(call, call.required("attribute"), true));
    filters.add("rejectattr", call -> select(call, call.required("attribute"), false));
    filters.add("items", CollectionFilters::pairs);
    filters.add("dictsort", CollectionFilters::sortedPairs);
    filters.add("dict2items", call -> pairs(call).stream().map(it -> keyAndValue(it)).toList());
    filters.add("combine", CollectionFilters::combine);
  }

  private static Object length(Invocation call) {
    return switch (call.subject()) {
      case List<?> list -> (long) list.size();
      case Map<?, ?> map -> (long) map.size();
      case NoneValue none when none.equalsEmptyText() -> 0L;
      default -> call.text().codePoints().count();
    };
  }

  private static Object first(List<Object> items) {
    if (items.isEmpty()) {
      throw new TemplateException.Undefined(
          "the list is empty; add \"| default(...)\" if that may be so");
    }
    return items.getFirst();
  }

  private static Object join(Invocation call) {
    String separator = call.optionalText("d", "");
    StringBuilder text = new StringBuilder();
    String before = "";
    for (Object item : attributes(call)) {
      SizeLimits.append(text, before + Conversions.print(item));
      before = separator;
    }
    return text.toString();
  }

  private static List<Object> attributes(Invocation call) {
    Object path = call.optional("attribute");
    return call.items().stream().map(item -> attribute(call, item, path)).toList();
  }

  private static List<Object> sorted(Invocation call, boolean reverse) {
    Comparator<Object> order = Operators.sortOrder(call.flag("case_sensitive"));
    Object path = call.optional("attribute");
    order = Comparator.comparing(item -> attribute(call, item, path), order);
    return call.items().stream().sorted(reverse ? order.reversed() : order).toList();
  }

  private static List<Object> flatten(Invocation call, List<Object> items, List<Object> flat) {
    for (Object item : items) {
      call.state().countSteps(1);
      if (item instanceof List) {
        flatten(call, Conversions.toList(item), flat);
      } else if (!(item instanceof NoneValue || item.equals("None") || item.equals("null"))) {
        flat.add(item);
      }
    }
    return flat;
  }

  private static List<Object> unique(Object list, Predicate<Object> wanted) {
    Set<String> seen = new HashSet<>();
    return Conversions.toList(list).stream()
        .filter(item -> wanted.test(item) && seen.add(equalityKey(item)))
        .toList();
  }

  private static Object uniqueInAnyCase(Invocation call) {
    boolean caseSensitive = call.flag("case_sensitive");
    Set<String> seen = new HashSet<>();
    return unique(
        call.items(),
        item ->
            caseSensitive
                || !(item instanceof String text)
                || seen.add(text.toLowerCase(Locale.ROOT)));
  }

  /** A key for sets, which is the same for values that are equal, such as 1 and 1.0. */
  private static String equalityKey(Object item) {
    if (TypedScalar.meaningOf(item) instanceof Double number
        && Double.isFinite(number)
        && number == Math.rint(number)) {
      return new BigDecimal(number).toPlainString();
    }
    return item instanceof NoneValue ? "\0" : Conversions.print(item);
  }

  private static Predicate<Object> inArgument(Invocation call) {
    Set<String> others = new HashSet<>();
    Conversions.toList(call.required("list")).forEach(item -> others.add(equalityKey(item)));
    return item -> others.contains(equalityKey(item));
  }

  private static Object map(Invocation call) {
    Object path = call.takeNamed("attribute");
    Object fallback = path == null ? null : call.takeNamed("default");
    String filter =
        path == null ? call.requiredText("filter") : fallback == null ? "mandatory" : "default";
    List<Object> arguments = fallback == null ? call.takeRemaining() : List.of(fallback);
    return call.items().stream()
        .map(item -> attributeOrUndefined(call, item, path))
        .map(subject -> BuiltinFilters.ALL.apply(call.state(), filter, subject, arguments))
        .toList();
  }

  private static Object select(Invocation call, @Nullable Object path, boolean wanted) {
    Object test = call.optional("test");
    List<Object> arguments = call.takeRemaining();
    Predicate<Object> passes =
        item ->
            Conversions.isTrue(
                test == null
                    ? attribute(call, item, path)
                    : BuiltinTests.ALL.apply(
                        call.state(),
                        Conversions.toText(test),
                        attributeOrUndefined(call, item, path),
                        arguments));
    return call.items().stream().filter(wanted ? passes : passes.negate()).toList();
  }

  private static Object attribute(Invocation call, Object item, @Nullable Object path) {
    Object value = item;
    if (path != null) {
      for (String key : Conversions.toText(path).split("\\.", -1)) {
        value = Subscripts.get(value, key, "an item of the list", !call.state().hasReadSecret());
      }
    }
    return value;
  }

  private static Object attributeOrUndefined(Invocation call, Object item, @Nullable Object path) {
    try {
      return attribute(call, item, path);
    } catch (TemplateException.Undefined undefined) {
      return undefined;
    }
  }

  static List<List<Object>> pairs(Invocation call) {
    Map<?, ?> map = Conversions.toMap(call.subject());
    return call.items().stream()
        .<List<Object>>map(key -> new Tuple(List.of(key, Conversions.valueFor(map, key))))
        .toList();
  }

  private static Object sortedPairs(Invocation call) {
    Comparator<Object> order = Operators.sortOrder(call.flag("case_sensitive"));
    int side = List.of("key", "value").indexOf(call.optionalText("by", "key"));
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
