package dev.tend.service.template.runtime;

import dev.tend.service.template.runtime.TemplateCollections.AppendableList;
import java.util.List;
import java.util.function.BiPredicate;

/** The methods of Python's text, lists and maps that templates commonly call. */
public final class BuiltinMethods {
  public static final BuiltinTable ALL = new BuiltinTable("method");

  static {
    ALL.add("items", CollectionFilters::pairs);
    ALL.add("keys", call -> Conversions.toList(Conversions.toMap(call.subject())));
    ALL.add("values", call -> CollectionFilters.pairs(call).stream().map(List::getLast).toList());
    ALL.add("get", BuiltinMethods::get);
    ALL.add("append", BuiltinMethods::append);
    ALL.add("lower upper capitalize replace split", call -> asFilter(call, call.name()));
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
            BuiltinFilters.ALL.apply(
                call.state(), "join", call.required("list"), List.of(call.text())));
  }

  private BuiltinMethods() {}

  private static Object asFilter(Invocation call, String name) {
    return BuiltinFilters.ALL.apply(call.state(), name, call.subject(), call.takeRemaining());
  }

  private static String padding(Invocation call) {
    return PythonText.padding(call.text(), TextFilters.width(call.optional("width", 0L)));
  }

  private static Object get(Invocation call) {
    Object value = Conversions.toMap(call.subject()).get(call.requiredText("key"));
    Object fallback = call.optional("default", NoneValue.NONE);
    return value == null ? fallback : value;
  }

  private static Object append(Invocation call) {
    if (!(call.subject() instanceof AppendableList list)) {
      throw new TemplateException(
          "append changes only a list that the template wrote out; use + instead");
    }
    SizeLimits.checkListSize(list.size() + 1L);
    list.add(call.required("item"));
    return NoneValue.NONE;
  }

  private static boolean anyOf(Invocation call, BiPredicate<String, String> test) {
    Object parts = call.required("text");
    return (parts instanceof List ? Conversions.toList(parts) : List.of(parts))
        .stream().anyMatch(part -> test.test(call.text(), Conversions.toText(part)));
  }
}
