package dev.tend.service.template.builtin;

import dev.tend.service.template.runtime.Conversions;
import dev.tend.service.template.runtime.Invocation;
import dev.tend.service.template.runtime.NoneValue;
import dev.tend.service.template.runtime.PythonText;
import dev.tend.service.template.runtime.SizeLimits;
import dev.tend.service.template.runtime.TemplateCollections.AppendableList;
import dev.tend.service.template.runtime.TemplateException;
import java.util.List;
import java.util.function.BiPredicate;

/** The methods of Python's text, lists and maps that templates commonly call. */
public final class BuiltinMethods {
  private static final BuiltinTable ALL = new BuiltinTable("method");

  static {
    ALL.add("items", MapFilters::pairs);
    ALL.add("keys", call -> Conversions.toList(Conversions.toMap(call.subject())));
    ALL.add("values", call -> MapFilters.pairs(call).stream().map(List::getLast).toList());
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
            BuiltinFilters.apply(
                new Invocation(call.state(), "join", call.required("list"), List.of(call.text()))));
  }

  private BuiltinMethods() {}

  public static Object apply(Invocation call) {
    return ALL.apply(call);
  }

  private static Object asFilter(Invocation call, String filter) {
    return BuiltinFilters.apply(
        new Invocation(call.state(), filter, call.subject(), call.takeRemaining()));
  }

  private static String padding(Invocation call) {
    return PythonText.padding(call.text(), TextFilters.width(call, 0));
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
