package dev.tend.service.template.filter;

import dev.tend.service.template.runtime.Conversions;
import dev.tend.service.template.runtime.Dialect;
import dev.tend.service.template.runtime.Invocation;
import dev.tend.service.template.runtime.TemplateException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The filters that put each item of a list through another filter, or through a test. */
final class SelectionFilters {
  static final String NAMES = "map select reject selectattr rejectattr";

  private SelectionFilters() {}

  static Object apply(Invocation call) {
    return switch (call.name()) {
      case "map" -> map(call);
      case "select" -> select(call, null, true);
      case "reject" -> select(call, null, false);
      case "selectattr" -> select(call, call.required("attribute"), true);
      case "rejectattr" -> select(call, call.required("attribute"), false);
      default -> throw new AssertionError(call.name());
    };
  }

  private static Object map(Invocation call) {
    Object path = call.hasPositional() ? null : call.takeNamed("attribute");
    Object fallback = path == null ? null : call.takeNamed("default");
    String filter =
        path == null ? call.state().noteComputedName(call.requiredText("filter")) : null;
    List<Object> arguments = path == null ? call.takeRemaining() : List.of();
    List<Object> results = new ArrayList<>();
    for (Object item : items(call)) {
      call.state().countSteps(1);
      try {
        results.add(
            filter == null
                ? ItemAttributes.get(call, item, path)
                : BuiltinFilters.ALL.apply(call.state(), filter, item, arguments));
      } catch (TemplateException.Undefined undefined) {
        // In Ansible, select('defined') or map('default', x) may follow and deal with it.
        if (fallback == null && !Dialect.isAnsible()) {
          throw undefined;
        }
        results.add(fallback == null ? undefined : fallback);
      }
    }
    return results;
  }

  private static Object select(Invocation call, @Nullable Object path, boolean wanted) {
    Object test = call.optional("test");
    List<Object> arguments = call.takeRemaining();
    List<Object> kept = new ArrayList<>();
    for (Object item : items(call)) {
      Object verdict =
          test == null
              ? ItemAttributes.get(call, item, path)
              : BuiltinTests.ALL.apply(
                  call.state(),
                  call.state().noteComputedName(Conversions.toText(test)),
                  ItemAttributes.getOr(call, item, path, null),
                  arguments);
      if (Conversions.isTrue(verdict) == wanted) {
        kept.add(item);
      }
    }
    return kept;
  }

  /** To these filters of Jinja, whatever is false is an empty list. */
  private static List<Object> items(Invocation call) {
    return Dialect.isAnsible() && !Conversions.isTrue(call.subject()) ? List.of() : call.items();
  }
}
