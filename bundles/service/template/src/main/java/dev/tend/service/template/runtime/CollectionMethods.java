package dev.tend.service.template.runtime;

import dev.tend.service.template.runtime.Invocation.NamedArgument;
import dev.tend.service.template.runtime.TemplateCollections.LazyList;
import dev.tend.service.template.runtime.TemplateCollections.LazyMap;
import dev.tend.service.template.runtime.TemplateCollections.Tuple;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * The methods of Python's lists and maps. Those that change a variable's value change the copy that
 * this rendering has.
 */
final class CollectionMethods {
  private CollectionMethods() {}

  static void addTo(BuiltinTable methods) {
    methods.add("keys", call -> Conversions.toList(Conversions.toMap(call.subject())));
    methods.add("items", CollectionMethods::pairs);
    methods.add("values", call -> pairs(call).stream().map(Tuple::getLast).toList());
    methods.add("get", CollectionMethods::get);
    methods.add("setdefault", CollectionMethods::setDefault);
    methods.add("update", changing(call -> update(map(call), call)));
    methods.add("copy", CollectionMethods::copy);
    methods.add("pop", call -> call.subject() instanceof Map ? popKey(call) : popItem(call));
    methods.add("clear", changing(CollectionMethods::clear));
    methods.add("append", changing(call -> list(call, 1).add(call.required("item"))));
    methods.add("extend", changing(CollectionMethods::extend));
    methods.add("insert", changing(CollectionMethods::insert));
    methods.add("remove", changing(call -> list(call, 0).remove((int) index(call))));
    methods.add("reverse", changing(CollectionMethods::reverse));
    methods.add("sort", changing(CollectionMethods::sort));
    methods.add("index", CollectionMethods::index);
    methods.add("count", CollectionMethods::count);
  }

  private static Function<Invocation, Object> changing(Consumer<Invocation> change) {
    return call -> {
      change.accept(call);
      return NoneValue.NO_RESULT;
    };
  }

  /** The subject, to be changed so that it grows by at most so many items. */
  @SuppressWarnings("unchecked")
  private static List<Object> list(Invocation call, int growth) {
    if (!(call.subject() instanceof List<?> list) || list instanceof Tuple) {
      throw new TemplateException(
          call.name() + " changes a list, but the value is " + describe(call.subject()));
    }
    SizeLimits.checkListSize((long) list.size() + growth);
    return list instanceof LazyList variable ? variable.changeable() : (List<Object>) list;
  }

  private static String describe(Object value) {
    return value instanceof Tuple ? "a tuple" : Conversions.describeType(value);
  }

  @SuppressWarnings("unchecked")
  private static Map<String, Object> map(Invocation call) {
    Map<?, ?> map = Conversions.toMap(call.subject());
    return map instanceof LazyMap variable ? variable.changeable() : (Map<String, Object>) map;
  }

  private static List<Tuple> pairs(Invocation call) {
    Map<?, ?> map = Conversions.toMap(call.subject());
    return call.items().stream()
        .map(key -> new Tuple(List.of(key, Conversions.valueFor(map, key))))
        .toList();
  }

  private static Object get(Invocation call) {
    Map<?, ?> map = Conversions.toMap(call.subject());
    Object value = map.get(Subscripts.keyText(map, call.required("key")));
    return Objects.requireNonNullElse(value, call.optional("default", NoneValue.NONE));
  }

  private static Object setDefault(Invocation call) {
    String key = call.requiredText("key");
    Object fallback = call.optional("default", NoneValue.NONE);
    return map(call).computeIfAbsent(key, _ -> fallback);
  }

  /** Adds what Python's {@code dict} takes: a map or a list of pairs, and name=value arguments. */
  static <M extends Map<String, Object>> M update(M map, Invocation call) {
    for (Object argument : call.takeRemaining()) {
      if (argument instanceof NamedArgument named) {
        map.put(named.name(), named.value());
        continue;
      }
      for (Object item : Conversions.toList(argument)) {
        call.state().countSteps(1);
        if (argument instanceof Map<?, ?> more) {
          map.put(item.toString(), Conversions.valueFor(more, item));
        } else if (item instanceof List<?> pair && pair.size() == 2) {
          map.put(Conversions.toText(pair.getFirst()), pair.getLast());
        } else {
          throw new TemplateException(
              call.name() + " takes a map, a list of pairs, or name=value arguments");
        }
      }
    }
    return map;
  }

  private static Object copy(Invocation call) {
    return call.subject() instanceof Map<?, ?> map
        ? new LinkedHashMap<>(map)
        : new ArrayList<>(list(call, 0));
  }

  private static Object popKey(Invocation call) {
    Object value = map(call).remove(call.requiredText("key"));
    Object fallback = call.optional("default");
    if (value == null && fallback == null) {
      throw new TemplateException("the map has no such key; give pop a default");
    }
    return Objects.requireNonNullElse(value, fallback);
  }

  private static Object popItem(Invocation call) {
    List<Object> list = list(call, 0);
    long index = call.optionalLong("index", -1);
    if (index < -list.size() || index >= list.size()) {
      throw new TemplateException("the list has no such item to pop");
    }
    call.state().countSteps(list.size() / 1000);
    return list.remove(Math.floorMod(index, list.size()));
  }

  private static void clear(Invocation call) {
    (call.subject() instanceof Map ? map(call).keySet() : list(call, 0)).clear();
  }

  private static void extend(Invocation call) {
    List<Object> more = Conversions.toList(call.required("items"));
    call.state().countSteps(more.size() / 10);
    list(call, more.size()).addAll(more);
  }

  private static void insert(Invocation call) {
    List<Object> list = list(call, 1);
    long index = Conversions.toLong(call.required("index"));
    call.state().countSteps(list.size() / 1000);
    list.add(
        Math.clamp(index < 0 ? index + list.size() : index, 0, list.size()), call.required("item"));
  }

  private static void reverse(Invocation call) {
    call.state().countSteps(list(call, 0).size() / 10);
    Collections.reverse(list(call, 0));
  }

  private static void sort(Invocation call) {
    Comparator<Object> order = Operators::compare;
    call.state().countSteps(list(call, 0).size());
    list(call, 0).sort(call.flag("reverse") ? order.reversed() : order);
  }

  private static long index(Invocation call) {
    return TextMethods.found(
        call.subject() instanceof List
            ? matches(call).indexOf(true)
            : TextMethods.find(call, false));
  }

  private static long count(Invocation call) {
    return call.subject() instanceof List
        ? Collections.frequency(matches(call), true)
        : TextMethods.count(call);
  }

  private static List<Boolean> matches(Invocation call) {
    Object wanted = call.required("item");
    List<Boolean> matches = new ArrayList<>();
    call.items().forEach(item -> matches.add(Operators.equal(item, wanted)));
    return matches;
  }
}
