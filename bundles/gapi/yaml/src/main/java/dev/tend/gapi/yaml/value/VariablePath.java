package dev.tend.gapi.yaml.value;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Problem;
import dev.tend.api.graph.Spelling;
import dev.tend.gapi.yaml.syntax.YamlNode;

/** Follows a dotted path, such as {@code sites.0.port}, from a name down into its value. */
final class VariablePath {
  private VariablePath() {}

  static YamlNode follow(String path, Place place, VariableScope scope)
      throws InvalidGraphException {
    String[] steps = path.split("\\.", -1);
    YamlNode node = scope.get(steps[0]);
    if (node == null) {
      throw new InvalidGraphException(place, scope.explainUndefined(steps[0]));
    }
    String walked = steps[0];
    for (int i = 1; i < steps.length; i++) {
      node = step(node, walked, steps[i], place);
      walked += "." + steps[i];
    }
    if (node instanceof YamlNode.Null unset && unset.blank()) {
      return new YamlNode.IncompleteText(
          place,
          "\""
              + path
              + "\" has no value; give it one: [] is an empty list, \"\" is empty text, and ~"
              + " leaves a field unset");
    }
    return movedTo(place, node);
  }

  private static YamlNode step(YamlNode from, String walked, String step, Place place)
      throws InvalidGraphException {
    String hint = ": it is " + from.describeType();
    if (from instanceof YamlNode.Mapping map) {
      YamlNode.Entry entry = map.entries().get(step);
      if (entry != null) {
        return entry.value();
      }
      hint = Spelling.hint(step, map.entries().keySet());
    } else if (from instanceof YamlNode.Sequence list) {
      if (step.matches("[0-9]{1,9}") && Integer.parseInt(step) < list.items().size()) {
        return list.items().get(Integer.parseInt(step));
      }
      hint = ": it is a list of " + list.items().size() + ", counted from 0";
    }
    throw new InvalidGraphException(place, walked + " has no \"" + step + "\"" + hint);
  }

  /** Gives a value the place where it is used, so errors point and relative paths start there. */
  static YamlNode movedTo(Place place, YamlNode node) {
    if (node instanceof YamlNode.Scalar scalar) {
      return new YamlNode.Scalar(
          scalar.text(), scalar.plain(), scalar.secret(), place, scalar.secretParts());
    } else if (node instanceof YamlNode.IncompleteText(YamlNode.Scalar text, Problem problem)) {
      // A --var has no place of its own.
      Place cause = problem.place().equals(Place.NOWHERE) ? place : problem.place();
      return new YamlNode.IncompleteText(
          (YamlNode.Scalar) movedTo(place, text), new Problem(cause, problem.message()));
    } else if (node instanceof YamlNode.Sequence list) {
      return new YamlNode.Sequence(list.items(), place, list.expandedSize());
    } else if (node instanceof YamlNode.Mapping map) {
      return new YamlNode.Mapping(map.entries(), place, map.expandedSize());
    }
    return node instanceof YamlNode.Null ? new YamlNode.Null(place) : node;
  }
}
