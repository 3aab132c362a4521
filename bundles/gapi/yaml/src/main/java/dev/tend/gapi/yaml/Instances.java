package dev.tend.gapi.yaml;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Problem;
import dev.tend.gapi.yaml.syntax.Awaited;
import dev.tend.gapi.yaml.syntax.Expect;
import dev.tend.gapi.yaml.syntax.Node;
import dev.tend.gapi.yaml.value.Scope;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Applies {@code each} and {@code when}, which make one written resource into any number. */
final class Instances {
  /**
   * One resource to be.
   *
   * @param excludedBy the place of the condition that leaves it out, if one does
   * @param awaited what its condition needs of the World, if that is missing
   */
  record Instance(Scope scope, @Nullable Place excludedBy, @Nullable Problem awaited) {}

  private Instances() {}

  static List<Instance> of(Node.Mapping resource, Scope scope) throws InvalidGraphException {
    Node.Entry when = resource.entries().get("when");
    Node.Entry each = resource.entries().get("each");
    if (each == null) {
      return List.of(instance(when, scope));
    }
    List<Node> items;
    try {
      items = items(scope.resolve(each.value()));
    } catch (InvalidGraphException invalid) {
      if (failsWithoutItem(when, scope)) {
        return List.of();
      }
      throw invalid;
    }
    List<Instance> instances = new ArrayList<>(items.size());
    for (Node item : items) {
      instances.add(instance(when, scope.withItem(item)));
    }
    return instances;
  }

  private static Instance instance(Node.@Nullable Entry when, Scope scope)
      throws InvalidGraphException {
    try {
      boolean holds = when == null || scope.holds(when.value());
      return new Instance(scope, when == null || holds ? null : when.place(), null);
    } catch (InvalidGraphException invalid) {
      if (Awaited.explains(invalid)) {
        return new Instance(scope, null, invalid.problems().getFirst());
      }
      throw invalid;
    }
  }

  /** Lets {@code when: sites is defined} guard {@code each: !var sites}. */
  private static boolean failsWithoutItem(Node.@Nullable Entry when, Scope scope) {
    try {
      return when != null && !scope.holds(when.value());
    } catch (InvalidGraphException needsAnItem) {
      return false;
    }
  }

  private static List<Node> items(Node each) throws InvalidGraphException {
    if (!(each instanceof Node.Mapping map)) {
      return Expect.list(
          each, "each takes a list ([] for none) or a map, written out or as \"!var NAME\"");
    }
    List<Node> items = new ArrayList<>();
    for (Node.Entry entry : map.entries().values()) {
      Place place = entry.place();
      Map<String, Node.Entry> pair = new LinkedHashMap<>();
      pair.put("key", new Node.Entry("key", place, Node.Scalar.plain(entry.key(), place)));
      pair.put("value", new Node.Entry("value", place, entry.value()));
      items.add(new Node.Mapping(pair, place));
    }
    return items;
  }
}
