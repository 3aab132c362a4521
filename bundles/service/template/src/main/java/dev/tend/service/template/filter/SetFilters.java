package dev.tend.service.template.filter;

import dev.tend.service.template.runtime.Conversions;
import dev.tend.service.template.runtime.Dialect;
import dev.tend.service.template.runtime.Invocation;
import dev.tend.service.template.runtime.NoneValue;
import dev.tend.service.template.runtime.SizeLimits;
import dev.tend.service.template.runtime.TypedScalar;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** The filters that treat lists as sets. Items stay in the order in which they first occur. */
final class SetFilters {
  static final String NAMES = "unique union intersect difference symmetric_difference";

  private SetFilters() {}

  static Object apply(Invocation call) {
    if (call.name().equals("unique")) {
      return unique(call);
    }
    List<Object> mine = call.items();
    List<Object> others = call.itemsOf(call.required("list"));
    List<Object> found =
        switch (call.name()) {
          case "union" -> joined(mine, others);
          case "intersect" -> among(call, mine, others, true);
          case "difference" -> among(call, mine, others, false);
          case "symmetric_difference" ->
              joined(among(call, mine, others, false), among(call, others, mine, false));
          default -> throw new AssertionError(call.name());
        };
    Set<Object> seen = new HashSet<>();
    found.removeIf(item -> !seen.add(key(call, item)));
    return found;
  }

  private static Object unique(Invocation call) {
    boolean caseSensitive = call.flag("case_sensitive");
    Object path = call.unlessNone("attribute");
    Set<Object> seen = new HashSet<>();
    Set<String> seenInAnyCase = new HashSet<>();
    List<Object> kept = new ArrayList<>();
    for (Object item : call.items()) {
      Object value = ItemAttributes.get(call, item, path);
      boolean repeats =
          !caseSensitive
              && value instanceof String text
              && !seenInAnyCase.add(text.toLowerCase(Locale.ROOT));
      if (!repeats && seen.add(key(call, value))) {
        kept.add(item);
      }
    }
    return kept;
  }

  static List<Object> joined(List<Object> first, List<Object> second) {
    SizeLimits.checkListSize((long) first.size() + second.size());
    List<Object> all = new ArrayList<>(first);
    all.addAll(second);
    return all;
  }

  /** The items that the others include, or those that they do not. */
  static List<Object> among(
      Invocation call, List<Object> items, List<Object> others, boolean included) {
    Set<Object> keys = new HashSet<>();
    for (Object other : others) {
      keys.add(key(call, other));
    }
    List<Object> kept = new ArrayList<>(items);
    kept.removeIf(item -> keys.contains(key(call, item)) != included);
    return kept;
  }

  /** A key for sets, which is the same for values that are equal, such as 1 and 1.0. */
  private static Object key(Invocation call, Object item) {
    if (Dialect.isAnsible()) {
      return keyByMeaning(call, item);
    } else if (TypedScalar.meaningOf(item) instanceof Double number
        && Double.isFinite(number)
        && number == Math.rint(number)) {
      return new BigDecimal(number).toPlainString();
    }
    return item instanceof NoneValue ? NoneValue.NONE : Conversions.print(item);
  }

  /** Python's equality: text is no number, true is 1, and the order in a map does not count. */
  static Object keyByMeaning(Invocation call, Object item) {
    call.state().countSteps(1);
    Object meaning = TypedScalar.meaningOf(item);
    if (meaning instanceof List) {
      List<Object> keys = Conversions.toList(meaning);
      keys.replaceAll(part -> keyByMeaning(call, part));
      return keys;
    } else if (meaning instanceof Map<?, ?> map) {
      Map<Object, Object> keys = new HashMap<>();
      map.forEach((name, value) -> keys.put(name, keyByMeaning(call, value)));
      return keys;
    } else if (meaning instanceof Boolean flag) {
      return flag ? BigDecimal.ONE : BigDecimal.ZERO;
    } else if (meaning instanceof Number number && Double.isFinite(number.doubleValue())) {
      return new BigDecimal(number.toString()).stripTrailingZeros();
    }
    return meaning instanceof NoneValue ? NoneValue.NONE : Conversions.print(meaning);
  }
}
