package dev.tend.gapi.yaml.template;

import com.hubspot.jinjava.objects.collections.PyList;
import java.util.List;
import java.util.function.BiPredicate;

/** The methods of Python's text, lists and maps that templates commonly call. */
final class Methods {
  static final Table ALL = new Table("method");

  static {
    ALL.add("items", MapFilters::pairs);
    ALL.add("keys", call -> Data.items(Data.map(call.subject())));
    ALL.add("values", call -> MapFilters.pairs(call).stream().map(List::getLast).toList());
    ALL.add("get", Methods::get);
    ALL.add("append", Methods::append);
    ALL.add("lower upper capitalize replace split", call -> asFilter(call, call.name));
    ALL.add("title", call -> PythonText.title(call.text(), "\\p{LC}+"));
    ALL.add("strip", call -> asFilter(call, "trim"));
    ALL.add("lstrip", call -> PythonText.stripStart(call.text(), TextFilters.characters(call)));
    ALL.add("rstrip", call -> PythonText.stripEnd(call.text(), TextFilters.characters(call)));
    ALL.add("ljust", call -> call.text() + padding(call));
    ALL.add("rjust", call -> padding(call) + call.text());
    ALL.add("startswith", call -> anyOf(call, String::startsWith));
    ALL.add("endswith", call -> anyOf(call, String::endsWith));
    ALL.add("splitlines", call -> PythonText.lines(call.text()));
    ALL.add(
        "join",
        call ->
            Filters.apply(
                new Call(call.rendering, "join", call.required("list"), List.of(call.text()))));
  }

  private Methods() {}

  private static Object asFilter(Call call, String filter) {
    return Filters.apply(new Call(call.rendering, filter, call.subject(), call.rest()));
  }

  private static String padding(Call call) {
    return PythonText.padding(call.text(), TextFilters.width(call, 0));
  }

  private static Object get(Call call) {
    Object value = Data.map(call.subject()).get(call.text("key"));
    Object fallback = call.optional("default", Data.None.NONE);
    return value == null ? fallback : value;
  }

  private static Object append(Call call) {
    if (!(call.subject() instanceof PyList list)) {
      throw new Mistake("append changes only a list that the template wrote out; use + instead");
    }
    list.add(call.required("item"));
    return Data.None.NONE;
  }

  private static boolean anyOf(Call call, BiPredicate<String, String> test) {
    Object parts = call.required("text");
    return (parts instanceof List ? Data.items(parts) : List.of(parts))
        .stream().anyMatch(part -> test.test(call.text(), Data.text(part)));
  }
}
