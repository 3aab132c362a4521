package dev.tend.service.template.filter;

import dev.tend.service.template.runtime.Conversions;
import dev.tend.service.template.runtime.Invocation;
import dev.tend.service.template.runtime.SizeLimits;
import dev.tend.service.template.runtime.Subscripts;
import dev.tend.service.template.runtime.TemplateCollections.Tuple;
import dev.tend.service.template.runtime.TemplateException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The filters that take maps apart, build them, and lay one over another. */
final class MapFilters {
  static final String NAMES = "items dict2items items2dict combine rekey_on_member extract attr";

  private static final List<String> LIST_MERGES =
      List.of("replace", "keep", "append", "prepend", "append_rp", "prepend_rp");

  private MapFilters() {}

  static Object apply(Invocation call) {
    return switch (call.name()) {
      case "items" -> pairs(call);
      case "dict2items" -> toItems(call);
      case "items2dict" -> fromItems(call);
      case "combine" -> combine(call);
      case "rekey_on_member" -> rekey(call);
      case "extract" -> extract(call);
      case "attr" -> attribute(call);
      default -> throw new AssertionError(call.name());
    };
  }

  static List<List<Object>> pairs(Invocation call) {
    Map<?, ?> map = Conversions.toMap(call.subject());
    List<List<Object>> pairs = new ArrayList<>();
    for (Object key : call.items()) {
      pairs.add(new Tuple(List.of(key, Conversions.valueFor(map, key))));
    }
    return pairs;
  }

  /** The values of a map, or the items of a list. */
  static List<Object> values(Invocation call) {
    List<Object> items = call.items();
    if (call.subject() instanceof Map<?, ?> map) {
      items.replaceAll(key -> Conversions.valueFor(map, key));
    }
    return items;
  }

  private static Object toItems(Invocation call) {
    String keyName = call.optionalText("key_name", "key");
    String valueName = call.optionalText("value_name", "value");
    List<Object> items = new ArrayList<>();
    for (List<Object> pair : pairs(call)) {
      Map<String, Object> item = new LinkedHashMap<>();
      item.put(keyName, pair.getFirst());
      item.put(valueName, pair.getLast());
      items.add(item);
    }
    return items;
  }

  private static Object fromItems(Invocation call) {
    String keyName = call.optionalText("key_name", "key");
    String valueName = call.optionalText("value_name", "value");
    Map<String, Object> map = new LinkedHashMap<>();
    for (Object item : call.items()) {
      map.put(Conversions.toText(member(call, item, keyName)), member(call, item, valueName));
    }
    return map;
  }

  private static Object rekey(Invocation call) {
    String name = call.requiredText("key");
    String duplicates = call.optionalText("duplicates", "error");
    if (!duplicates.equals("error") && !duplicates.equals("overwrite")) {
      throw new TemplateException("rekey_on_member's duplicates is error or overwrite");
    }
    Map<String, Object> map = new LinkedHashMap<>();
    for (Object item : values(call)) {
      if (map.put(Conversions.toText(member(call, item, name)), item) != null
          && duplicates.equals("error")) {
        throw new TemplateException(
            "two items have the same key; if the later should win, add duplicates='overwrite'");
      }
    }
    return map;
  }

  /** A missing member is a mistake in the data, which {@code default} does not excuse. */
  private static Object member(Invocation call, Object item, String name) {
    try {
      return Subscripts.get(item, name, "an item of the list", !call.state().hasReadSecret());
    } catch (TemplateException.Undefined missing) {
      throw new TemplateException(call.name() + ": " + missing.getMessage());
    }
  }

  private static Object extract(Invocation call) {
    Object value = call.required("container");
    List<Object> keys = new ArrayList<>(List.of(call.subject()));
    Object more = call.unlessNone("morekeys");
    if (more != null) {
      keys.addAll(more instanceof List ? call.itemsOf(more) : List.of(more));
    }
    String owner = "extract's container";
    for (Object key : keys) {
      value = Subscripts.get(value, Conversions.toText(key), owner, !call.state().hasReadSecret());
      owner = Subscripts.describePart(owner, key, call.state());
    }
    return value;
  }

  private static Object attribute(Invocation call) {
    return Subscripts.get(
        call.subject(), call.requiredText("name"), "the value", !call.state().hasReadSecret());
  }

  private static Object combine(Invocation call) {
    List<Object> terms = call.takeRemainingPositional();
    terms.addFirst(call.subject());
    boolean recursive = call.flag("recursive");
    String listMerge = call.optionalText("list_merge", "replace");
    if (!LIST_MERGES.contains(listMerge)) {
      throw new TemplateException(
          "combine's list_merge is one of " + String.join(", ", LIST_MERGES));
    }
    List<Object> layers = new ArrayList<>();
    ListFilters.flatten(call, terms, 1, true, layers);
    // Ansible merges from the last layer down, which shows in how lists are joined.
    Map<?, ?> merged = layers.isEmpty() ? Map.of() : Conversions.toMap(layers.removeLast());
    for (Object layer : layers.reversed()) {
      merged = merge(call, Conversions.toMap(layer), merged, recursive, listMerge);
    }
    return merged;
  }

  private static Map<?, ?> merge(
      Invocation call, Map<?, ?> lower, Map<?, ?> upper, boolean recursive, String listMerge) {
    call.state().countSteps(1L + (lower.size() + upper.size()) / 10);
    // Ansible does not join the lists of two maps that are equal.
    if (!listMerge.equals("replace")
        && SetFilters.keyByMeaning(call, lower).equals(SetFilters.keyByMeaning(call, upper))) {
      return upper;
    }
    Map<Object, Object> merged = new LinkedHashMap<>(lower);
    for (Map.Entry<?, ?> entry : upper.entrySet()) {
      Object below = merged.get(entry.getKey());
      Object value = entry.getValue();
      if (recursive && below instanceof Map<?, ?> x && value instanceof Map<?, ?> y) {
        value = merge(call, x, y, true, listMerge);
      } else if (below instanceof List && value instanceof List && !listMerge.equals("replace")) {
        value = mergeLists(call, call.itemsOf(below), call.itemsOf(value), listMerge);
      }
      merged.put(entry.getKey(), value);
    }
    SizeLimits.checkListSize(merged.size());
    return merged;
  }

  private static Object mergeLists(
      Invocation call, List<Object> lower, List<Object> upper, String how) {
    List<Object> rest = how.endsWith("_rp") ? SetFilters.among(call, lower, upper, false) : lower;
    if (how.equals("keep")) {
      return lower;
    }
    return how.startsWith("append")
        ? SetFilters.joined(rest, upper)
        : SetFilters.joined(upper, rest);
  }
}
