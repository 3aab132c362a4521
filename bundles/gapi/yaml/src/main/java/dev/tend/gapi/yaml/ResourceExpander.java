package dev.tend.gapi.yaml;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Problem;
import dev.tend.gapi.yaml.syntax.ExpectNode;
import dev.tend.gapi.yaml.syntax.WorldProblems;
import dev.tend.gapi.yaml.syntax.YamlNode;
import dev.tend.gapi.yaml.value.RoleVariables;
import dev.tend.gapi.yaml.value.VariableScope;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Applies {@code each} and {@code when}, which turn one written resource or use into any number.
 */
final class ResourceExpander {
  private static final int MAX_RESOURCES = 1_000_000;

  /** One of the resources: the scope with its item, and the outcome of its {@code when}. */
  record Instance(VariableScope scope, Condition condition) {}

  sealed interface Condition {
    record Met() implements Condition {}

    record Unmet(Place place) implements Condition {}

    /** It needs something of the World that is missing. */
    record Unknown(Problem missing) implements Condition {}

    /** The outcome for something inside a use of a role, whose own outcome is the outer one. */
    default Condition within(Condition outer) {
      return outer instanceof Met || this instanceof Unmet ? this : outer;
    }
  }

  private ResourceExpander() {}

  static List<Instance> expand(YamlNode.Mapping resource, VariableScope scope)
      throws InvalidGraphException {
    YamlNode.Entry when = resource.entries().get("when");
    YamlNode.Entry each = resource.entries().get("each");
    if (each == null) {
      return List.of(instance(when, scope));
    }
    YamlNode all;
    List<YamlNode> items;
    try {
      all = scope.open(each.value());
      items = items(all);
    } catch (InvalidGraphException invalid) {
      if (isFalseWithoutItem(when, scope)) {
        return List.of();
      }
      throw invalid;
    }
    List<Instance> instances = new ArrayList<>(items.size());
    // In a role an item has its list's place, which is the use's if the use has passed the list in.
    RoleVariables role = each.value() instanceof YamlNode.Tagged ? scope.role() : null;
    for (YamlNode item : items) {
      YamlNode placed = role == null ? item : placed(item, all.place(), role);
      instances.add(instance(when, scope.withItem(placed)));
    }
    return instances;
  }

  private static YamlNode placed(YamlNode item, Place list, RoleVariables role) {
    if (item instanceof YamlNode.Deferred) {
      return new YamlNode.Deferred(item.place(), () -> placed(item.force(), list, role));
    }
    return item instanceof YamlNode.Null ? item : item.movedTo(role.placeOfPart(item, list));
  }

  private static Instance instance(YamlNode.@Nullable Entry when, VariableScope scope)
      throws InvalidGraphException {
    try {
      return new Instance(
          scope,
          when == null || scope.isTrue(when.value())
              ? new Condition.Met()
              : new Condition.Unmet(when.place()));
    } catch (InvalidGraphException invalid) {
      if (WorldProblems.accountFor(invalid)) {
        return new Instance(scope, new Condition.Unknown(invalid.problems().getFirst()));
      }
      throw invalid;
    }
  }

  /** Lets {@code when: sites is defined} guard {@code each: !var sites}. */
  private static boolean isFalseWithoutItem(YamlNode.@Nullable Entry when, VariableScope scope) {
    try {
      return when != null && !scope.isTrue(when.value());
    } catch (InvalidGraphException needsAnItem) {
      return false;
    }
  }

  private static List<YamlNode> items(YamlNode each) throws InvalidGraphException {
    if (!(each instanceof YamlNode.Mapping map)) {
      return ExpectNode.list(
          each, "each takes a list ([] for none) or a map, written out or as \"!var NAME\"");
    }
    List<YamlNode> items = new ArrayList<>();
    for (YamlNode.Entry entry : map.entries().values()) {
      Place place = entry.place();
      Map<String, YamlNode.Entry> pair = new LinkedHashMap<>();
      pair.put("key", YamlNode.Entry.ofText("key", place, entry.key()));
      pair.put("value", new YamlNode.Entry("value", place, entry.value()));
      items.add(new YamlNode.Mapping(pair, place));
    }
    return items;
  }

  /**
   * Counts a graph's resources before any is made, so that too many never fill the memory.
   * Malformed ones are skipped, because {@link ResourceReader} reports them. Returns the new count.
   */
  static long limitCount(List<YamlNode.Mapping> files, VariableScope scope, long before)
      throws InvalidGraphException {
    long count = before;
    for (YamlNode.Mapping file : files) {
      for (YamlNode item : resourcesIn(file)) {
        count += instancesOf(item, scope);
        if (count > MAX_RESOURCES) {
          throw new InvalidGraphException(
              item.place(), "with this, the graph has more than 1,000,000 resources; split it");
        }
      }
    }
    return count;
  }

  private static List<YamlNode> resourcesIn(YamlNode.Mapping file) {
    List<YamlNode> items = new ArrayList<>();
    for (String key : ResourceReader.SPELLINGS) {
      if (file.get(key) instanceof YamlNode.Mapping kinds) {
        for (YamlNode.Entry kind : kinds.entries().values()) {
          if (kind.value() instanceof YamlNode.Sequence list) {
            items.addAll(list.items());
          }
        }
      }
    }
    return items;
  }

  private static int instancesOf(YamlNode item, VariableScope scope) {
    YamlNode each = item instanceof YamlNode.Mapping resource ? resource.get("each") : null;
    try {
      YamlNode items = each == null ? null : scope.open(each);
      if (items instanceof YamlNode.Mapping map) {
        return map.entries().size();
      }
      return items == null ? 1 : items(items).size();
    } catch (InvalidGraphException reportedWhenRead) {
      return 0;
    }
  }
}
