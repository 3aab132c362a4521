package dev.tend.gapi.yaml.template;

import com.hubspot.jinjava.util.ObjectTruthValue;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The filters for lists. The library's own take a missing attribute for none. */
final class ListFilters {
  private ListFilters() {}

  static void addTo(Table filters) {
    filters.add("length count", ListFilters::length);
    filters.add("list", Call::items);
    filters.add("first", call -> first(call.items()));
    filters.add("last", call -> first(call.items().reversed()));
    filters.add("reverse", call -> call.items().reversed());
    filters.add("join", ListFilters::join);
    filters.add("sort", call -> sorted(call, call.flag("reverse")));
    filters.add("min", call -> first(sorted(call, false)));
    filters.add("max", call -> first(sorted(call, true)));
    filters.add("sum", call -> attributes(call).stream().reduce(0L, Operators::add));
    filters.add("flatten", call -> flatten(call, call.items(), new ArrayList<>()));
    filters.add("unique", ListFilters::uniqueInAnyCase);
    filters.add(
        "union",
        call -> unique(Data.items(Operators.add(call.items(), call.required("list"))), _ -> true));
    filters.add("intersect", call -> unique(call.items(), inArgument(call)));
    filters.add("difference", call -> unique(call.items(), inArgument(call).negate()));
    filters.add("map", ListFilters::map);
    filters.add("select", call -> select(call, null, true));
    filters.add("reject", call -> select(call, null, false));
    filters.add("selectattr", call -> select(call, call.required("attribute"), true));
    filters.add("rejectattr", call -> select(call, call.required("attribute"), false));
  }

  private static Object length(Call call) {
    return switch (call.subject()) {
      case List<?> list -> (long) list.size();
      case Map<?, ?> map -> (long) map.size();
      case Data.None none when none.equalsEmptyText() -> 0L;
      default -> call.text().codePoints().count();
    };
  }

  private static Object first(List<Object> items) {
    if (items.isEmpty()) {
      throw new Mistake.Undefined("the list is empty; add \"| default(...)\" if that may be so");
    }
    return items.getFirst();
  }

  private static Object join(Call call) {
    String separator = Data.text(call.optional("d", ""));
    StringBuilder text = new StringBuilder();
    String before = "";
    for (Object item : attributes(call)) {
      Data.append(text, before + Data.print(item));
      before = separator;
    }
    return text.toString();
  }

  private static List<Object> attributes(Call call) {
    Object path = call.optional("attribute");
    return call.items().stream().map(item -> attribute(call, item, path)).toList();
  }

  private static List<Object> sorted(Call call, boolean reverse) {
    Comparator<Object> order = order(call.flag("case_sensitive"));
    Object path = call.optional("attribute");
    order = Comparator.comparing(item -> attribute(call, item, path), order);
    return call.items().stream().sorted(reverse ? order.reversed() : order).toList();
  }

  /** Numbers by size, then text. */
  static Comparator<Object> order(boolean caseSensitive) {
    return (a, b) -> {
      if (Operators.isNumber(a) != Operators.isNumber(b)) {
        return Operators.isNumber(a) ? -1 : 1;
      } else if (Operators.isNumber(a)) {
        return decimal(a).compareTo(decimal(b));
      }
      return caseSensitive ? Data.text(a).compareTo(Data.text(b)) : folded(a).compareTo(folded(b));
    };
  }

  /** Numbers with leading zeros have the same order as decimals that they have in octal. */
  private static BigDecimal decimal(Object number) {
    return new BigDecimal(Typed.meaningOf(number).toString());
  }

  private static String folded(Object value) {
    return Data.text(value).toLowerCase(Locale.ROOT);
  }

  private static List<Object> flatten(Call call, List<Object> items, List<Object> flat) {
    for (Object item : items) {
      call.rendering.spend(1);
      if (item instanceof List) {
        flatten(call, Data.items(item), flat);
      } else if (!(item instanceof Data.None || item.equals("None") || item.equals("null"))) {
        flat.add(item);
      }
    }
    return flat;
  }

  private static List<Object> unique(List<Object> items, Predicate<Object> wanted) {
    Set<String> seen = new HashSet<>();
    return items.stream().filter(item -> wanted.test(item) && seen.add(identity(item))).toList();
  }

  private static Object uniqueInAnyCase(Call call) {
    boolean caseSensitive = call.flag("case_sensitive");
    Set<String> seen = new HashSet<>();
    return unique(
        call.items(), item -> caseSensitive || !(item instanceof String) || seen.add(folded(item)));
  }

  /** Text that is the same for values that are equal. */
  private static String identity(Object item) {
    if (Typed.meaningOf(item) instanceof Double number
        && Double.isFinite(number)
        && number == Math.rint(number)) {
      return new BigDecimal(number).toPlainString();
    }
    return item instanceof Data.None ? "\0" : Data.print(item);
  }

  private static Predicate<Object> inArgument(Call call) {
    Set<String> others = new HashSet<>();
    Data.items(call.required("list")).forEach(item -> others.add(identity(item)));
    return item -> others.contains(identity(item));
  }

  private static Object map(Call call) {
    Object path = call.byName("attribute");
    Object fallback = path == null ? null : call.byName("default");
    String filter = path == null ? call.text("filter") : fallback == null ? "mandatory" : "default";
    List<Object> arguments = fallback == null ? call.rest() : List.of(fallback);
    return call.items().stream()
        .map(item -> attributeOrUndefined(call, item, path))
        .map(subject -> Filters.apply(new Call(call.rendering, filter, subject, arguments)))
        .toList();
  }

  private static Object select(Call call, @Nullable Object path, boolean wanted) {
    Object test = call.optional("test");
    List<Object> arguments = call.rest();
    Predicate<Object> passes =
        test == null
            ? item -> ObjectTruthValue.evaluate(attribute(call, item, path))
            : item -> {
              Object subject = attributeOrUndefined(call, item, path);
              return Tests.passes(new Call(call.rendering, Data.text(test), subject, arguments));
            };
    return call.items().stream().filter(wanted ? passes : passes.negate()).toList();
  }

  private static Object attribute(Call call, Object item, @Nullable Object path) {
    Object value = item;
    if (path != null) {
      for (String key : Data.text(path).split("\\.", -1)) {
        value = Data.part(value, key, "an item of the list", !call.rendering.hasReadSecret());
      }
    }
    return value;
  }

  private static Object attributeOrUndefined(Call call, Object item, @Nullable Object path) {
    try {
      return attribute(call, item, path);
    } catch (Mistake.Undefined undefined) {
      return undefined;
    }
  }
}
