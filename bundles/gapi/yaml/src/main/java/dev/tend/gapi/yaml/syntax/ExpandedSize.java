package dev.tend.gapi.yaml.syntax;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/**
 * How large a node would be with everything that it shares written out. It is known without walking
 * the node, so a few lines that multiply into billions of values are refused at once.
 *
 * @param needsEvaluation whether it holds a tag or a faulty value
 * @param fromAnsible whether it, or a part of it, is read as Ansible reads its variables
 */
public record ExpandedSize(long values, int depth, boolean needsEvaluation, boolean fromAnsible) {
  public static final long MAX_VALUES = 10_000_000;
  static final int MAX_DEPTH = 100;
  static final String TOO_DEEP =
      "lists and maps are nested more than " + MAX_DEPTH + " deep here; flatten them";
  static final ExpandedSize LEAF = new ExpandedSize(1, 0, false, false);
  static final ExpandedSize ANSIBLE_LEAF = LEAF.asAnsible();

  static ExpandedSize ofItems(List<YamlNode> items) {
    long values = 1;
    int depth = 0;
    boolean needsEvaluation = false;
    boolean fromAnsible = false;
    for (YamlNode item : items) {
      ExpandedSize part = item.expandedSize();
      values += part.values;
      depth = Math.max(depth, part.depth);
      needsEvaluation |= part.needsEvaluation;
      fromAnsible |= part.fromAnsible;
    }
    return new ExpandedSize(values, depth + 1, needsEvaluation, fromAnsible);
  }

  static ExpandedSize ofEntries(Collection<YamlNode.Entry> entries) {
    List<YamlNode> values = new ArrayList<>(entries.size());
    for (YamlNode.Entry entry : entries) {
      values.add(entry.value());
    }
    return ofItems(values);
  }

  ExpandedSize asAnsible() {
    return new ExpandedSize(values, depth, needsEvaluation, true);
  }

  /** Refuses a node that is past the limits. */
  public void check(Place place) throws InvalidGraphException {
    if (depth > MAX_DEPTH) {
      throw new InvalidGraphException(place, TOO_DEEP);
    } else if (values > MAX_VALUES) {
      throw tooMany(place);
    }
  }

  public static InvalidGraphException tooMany(Place place) {
    return new InvalidGraphException(
        place,
        "with aliases and variables written out, this makes more than 10,000,000 values;"
            + " repeat less");
  }
}
