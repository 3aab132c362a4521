package dev.tend.service.template.filter;

import dev.tend.service.template.runtime.Conversions;
import dev.tend.service.template.runtime.Invocation;
import dev.tend.service.template.runtime.NoneValue;
import dev.tend.service.template.runtime.SizeLimits;
import dev.tend.service.template.runtime.TemplateCollections.Tuple;
import dev.tend.service.template.runtime.TemplateException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The filters that make a list of tuples, which stands in for nested or parallel loops. */
final class TupleFilters {
  static final String NAMES = "zip zip_longest product subelements permutations combinations";

  private TupleFilters() {}

  static Object apply(Invocation call) {
    return switch (call.name()) {
      case "zip" -> zip(call, false);
      case "zip_longest" -> zip(call, true);
      case "product" -> product(call);
      case "subelements" -> subelements(call);
      case "permutations" -> choices(call, call.optional("r", NoneValue.NONE), true);
      case "combinations" -> choices(call, call.required("r"), false);
      default -> throw new AssertionError(call.name());
    };
  }

  private static List<List<Object>> lists(Invocation call) {
    List<List<Object>> lists = new ArrayList<>(List.of(call.items()));
    for (Object list : call.takeRemainingPositional()) {
      lists.add(call.itemsOf(list));
    }
    return lists;
  }

  private static void add(Invocation call, List<Object> tuples, List<Object> items) {
    SizeLimits.checkListSize(tuples.size() + 1L);
    call.state().countSteps(1L + items.size() / 2);
    tuples.add(new Tuple(items));
  }

  private static Object zip(Invocation call, boolean toLongest) {
    List<List<Object>> lists = lists(call);
    Object filler = toLongest ? call.optional("fillvalue", NoneValue.NONE) : NoneValue.NONE;
    var sizes = lists.stream().mapToInt(List::size).summaryStatistics();
    if (!toLongest && call.flag("strict") && sizes.getMin() != sizes.getMax()) {
      throw new TemplateException("zip is strict, and its lists differ in length");
    }
    List<Object> tuples = new ArrayList<>();
    for (int i = 0; i < (toLongest ? sizes.getMax() : sizes.getMin()); i++) {
      List<Object> row = new ArrayList<>();
      for (List<Object> list : lists) {
        row.add(i < list.size() ? list.get(i) : filler);
      }
      add(call, tuples, row);
    }
    return tuples;
  }

  private static Object product(Invocation call) {
    List<List<Object>> lists = lists(call);
    long repeat = call.optionalLong("repeat", 1);
    if (repeat < 0) {
      throw new TemplateException("product's repeat cannot be negative");
    }
    long width = Math.min(repeat, Integer.MAX_VALUE) * lists.size();
    SizeLimits.checkListSize(width);
    call.state().countSteps(width / 10);
    double count = 1;
    for (int column = 0; column < width; column++) {
      count = Math.min(1e18, count * lists.get(column % lists.size()).size());
    }
    SizeLimits.checkListSize((long) count);
    List<Object> tuples = new ArrayList<>();
    for (int number = 0; number < count; number++) {
      List<Object> row = new ArrayList<>();
      int rest = number;
      for (int column = (int) width - 1; column >= 0; column--) {
        List<Object> list = lists.get(column % lists.size());
        row.add(list.get(rest % list.size()));
        rest /= list.size();
      }
      add(call, tuples, row.reversed());
    }
    return tuples;
  }

  private static Object subelements(Invocation call) {
    Object path = call.required("subelements");
    List<?> keys =
        path instanceof List<?> given ? given : List.of(Conversions.toText(path).split("\\.", -1));
    boolean skipMissing = call.flag("skip_missing");
    List<Object> tuples = new ArrayList<>();
    for (Object item : MapFilters.values(call)) {
      for (Object part : listAt(call, item, keys, skipMissing)) {
        add(call, tuples, List.of(item, part));
      }
    }
    return tuples;
  }

  private static List<Object> listAt(
      Invocation call, Object item, List<?> keys, boolean skipMissing) {
    Object value = item;
    for (Object key : keys) {
      call.state().countSteps(1);
      Map<?, ?> map = Conversions.toMap(value);
      String name = Conversions.toText(key);
      if (map.containsKey(name)) {
        value = Conversions.valueFor(map, name);
      } else if (skipMissing) {
        return List.of();
      } else {
        throw new TemplateException(
            "an item of the list has no "
                + (call.state().hasReadSecret() ? "such key" : '"' + name + '"')
                + "; to pass over such items, give subelements skip_missing=true");
      }
    }
    if (!(value instanceof List)) {
      throw new TemplateException(
          "subelements needs a list in each item, but one has " + Conversions.describeType(value));
    }
    return Conversions.toList(value);
  }

  private static Object choices(Invocation call, Object size, boolean inAnyOrder) {
    List<Object> items = call.items();
    long wanted = size instanceof NoneValue ? items.size() : Conversions.toLong(size);
    if (wanted < 0) {
      throw new TemplateException(call.name() + " cannot choose a negative number of items");
    }
    List<Object> tuples = new ArrayList<>();
    if (wanted <= items.size()) {
      choose(call, new ArrayList<>(), items, (int) wanted, inAnyOrder, tuples);
    }
    return tuples;
  }

  /** Adds each way to extend what is chosen by so many of the remaining items. */
  private static void choose(
      Invocation call,
      List<Object> chosen,
      List<Object> remaining,
      int wanted,
      boolean inAnyOrder,
      List<Object> tuples) {
    if (wanted == 0) {
      add(call, tuples, chosen);
      return;
    }
    for (int i = 0; i <= remaining.size() - (inAnyOrder ? 1 : wanted); i++) {
      List<Object> rest = remaining.subList(i + 1, remaining.size());
      if (inAnyOrder && wanted > 1) {
        call.state().countSteps(remaining.size() / 10);
        rest = SetFilters.joined(remaining.subList(0, i), rest);
      }
      chosen.add(remaining.get(i));
      choose(call, chosen, rest, wanted - 1, inAnyOrder, tuples);
      chosen.removeLast();
    }
  }
}
