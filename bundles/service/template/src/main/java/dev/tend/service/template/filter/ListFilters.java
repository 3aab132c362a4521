package dev.tend.service.template.filter;

import dev.tend.service.template.runtime.Conversions;
import dev.tend.service.template.runtime.Invocation;
import dev.tend.service.template.runtime.NoneValue;
import dev.tend.service.template.runtime.OmittedValue;
import dev.tend.service.template.runtime.Operators;
import dev.tend.service.template.runtime.PythonText;
import dev.tend.service.template.runtime.SizeLimits;
import dev.tend.service.template.runtime.TemplateException;
import dev.tend.service.template.runtime.TextOperations;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The filters that measure a list, take its ends, or give it another shape. */
final class ListFilters {
  static final String NAMES = "length count list first last reverse join sum flatten batch slice";

  private ListFilters() {}

  static Object apply(Invocation call) {
    return switch (call.name()) {
      case "length", "count" -> length(call);
      case "list" -> call.itemsOrCharacters();
      case "first" -> first(call.itemsOrCharacters());
      case "last" -> first(call.itemsOrCharacters().reversed());
      case "reverse" ->
          call.subject() instanceof String text
              ? new StringBuilder(text).reverse().toString()
              : call.items().reversed();
      case "join" -> join(call);
      case "sum" -> sum(call);
      case "flatten" -> flatten(call);
      case "batch" -> batch(call);
      case "slice" -> slice(call);
      default -> throw new AssertionError(call.name());
    };
  }

  private static Object length(Invocation call) {
    Object subject = call.subject();
    if (subject instanceof List<?> list) {
      return (long) list.size();
    } else if (subject instanceof Map<?, ?> map) {
      return (long) map.size();
    } else if (subject instanceof OmittedValue
        || (subject instanceof NoneValue none && none.equalsEmptyText())) {
      return 0L;
    } else if (subject instanceof NoneValue) {
      throw new TemplateException(
          "none has no length; give a value, or add | default([], true) before | length");
    }
    return (long) PythonText.length(call.strictText());
  }

  static Object first(List<Object> items) {
    if (items.isEmpty()) {
      throw new TemplateException.Undefined(
          "the list is empty; add \"| default(...)\" if that may be so");
    }
    return items.getFirst();
  }

  private static Object join(Invocation call) {
    String separator = call.optionalText("d", "");
    Object path = call.unlessNone("attribute");
    List<Object> items = call.items();
    items.replaceAll(item -> ItemAttributes.get(call, item, path));
    return TextOperations.join(separator, items);
  }

  private static Object sum(Invocation call) {
    Object path = call.unlessNone("attribute");
    Object sum = call.optional("start", 0L);
    for (Object item : call.items()) {
      sum = Operators.add(sum, ItemAttributes.get(call, item, path));
      if (!(sum instanceof Number)) {
        call.state().countResult(sum);
      }
    }
    return sum;
  }

  private static Object flatten(Invocation call) {
    Object levels = call.unlessNone("levels");
    boolean skipNulls = Conversions.isTrue(call.optional("skip_nulls", true));
    List<Object> flat = new ArrayList<>();
    long depth = levels == null ? Long.MAX_VALUE : Conversions.toLong(levels);
    flatten(call, call.items(), depth, skipNulls, flat);
    return flat;
  }

  static void flatten(
      Invocation call, List<Object> items, long levels, boolean skipNulls, List<Object> flat) {
    for (Object item : items) {
      call.state().countSteps(1);
      if (item instanceof List && levels > 0) {
        flatten(call, Conversions.toList(item), levels - 1, skipNulls, flat);
      } else if (!skipNulls
          || !(item instanceof NoneValue || item.equals("None") || item.equals("null"))) {
        SizeLimits.checkListSize(flat.size() + 1L);
        flat.add(item);
      }
    }
  }

  /** Rows of one length. */
  private static Object batch(Invocation call) {
    int length = count(call, "linecount");
    Object filler = call.unlessNone("fill_with");
    List<Object> items = call.itemsOrCharacters();
    List<Object> rows = new ArrayList<>();
    for (int start = 0; start < items.size(); start += length) {
      rows.add(part(items, start, Math.min(items.size(), start + length), length, filler));
    }
    return rows;
  }

  /** A number of columns, of which the first ones take the remainder. */
  private static Object slice(Invocation call) {
    int count = count(call, "slices");
    Object filler = call.unlessNone("fill_with");
    List<Object> items = call.itemsOrCharacters();
    int shortest = items.size() / count;
    List<Object> columns = new ArrayList<>();
    int start = 0;
    for (int i = 0; i < count; i++) {
      int end = start + shortest + (i < items.size() % count ? 1 : 0);
      // Jinja adds the filler even when the columns are equally long.
      columns.add(part(items, start, end, shortest + 1, filler));
      start = end;
    }
    return columns;
  }

  private static int count(Invocation call, String parameter) {
    long count = Conversions.toLong(call.required(parameter));
    if (count < 1) {
      throw new TemplateException(call.name() + " needs a count of at least 1");
    }
    SizeLimits.checkListSize(count);
    call.state().countSteps(count / 10);
    return (int) count;
  }

  private static List<Object> part(
      List<Object> items, int start, int end, int filledLength, @Nullable Object filler) {
    List<Object> part = new ArrayList<>(items.subList(start, end));
    while (filler != null && part.size() < filledLength) {
      part.add(filler);
    }
    return part;
  }
}
