package dev.tend.gapi.yaml.value;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Problem;
import dev.tend.api.graph.Spelling;
import dev.tend.gapi.yaml.syntax.Node;

/** Follows a dotted path, such as {@code sites.0.port}, from a name down into its value. */
final class Lookup {
  private Lookup() {}

  static Node follow(String path, Place place, Scope scope) throws InvalidGraphException {
    String[] steps = path.split("\\.", -1);
    Node node = scope.get(steps[0]);
    if (node == null) {
      throw new InvalidGraphException(place, scope.explainMissing(steps[0]));
    }
    String walked = steps[0];
    for (int i = 1; i < steps.length; i++) {
      node = step(node, walked, steps[i], place);
      walked += "." + steps[i];
    }
    if (node instanceof Node.Null unset && unset.blank()) {
      return new Node.FromBlank(
          place,
          "\""
              + path
              + "\" has no value; give it one: [] is an empty list, \"\" is empty text, and ~"
              + " leaves a field unset");
    }
    return at(place, node);
  }

  private static Node step(Node from, String walked, String step, Place place)
      throws InvalidGraphException {
    String hint = ": it is " + from.sort();
    if (from instanceof Node.Mapping map) {
      Node.Entry entry = map.entries().get(step);
      if (entry != null) {
        return entry.value();
      }
      hint = Spelling.hint(step, map.entries().keySet());
    } else if (from instanceof Node.Sequence list) {
      if (step.matches("[0-9]{1,9}") && Integer.parseInt(step) < list.items().size()) {
        return list.items().get(Integer.parseInt(step));
      }
      hint = ": it is a list of " + list.items().size() + ", counted from 0";
    }
    throw new InvalidGraphException(place, walked + " has no \"" + step + "\"" + hint);
  }

  /** Moves a value to where it is used: complaints point there, and relative paths start there. */
  static Node at(Place place, Node node) {
    if (node instanceof Node.Scalar scalar) {
      return new Node.Scalar(
          scalar.text(), scalar.plain(), scalar.secret(), place, scalar.secretParts());
    } else if (node instanceof Node.FromBlank(Node.Scalar text, Problem problem)) {
      // A --var has no place of its own.
      Place cause = problem.place().equals(Place.NOWHERE) ? place : problem.place();
      return new Node.FromBlank(
          (Node.Scalar) at(place, text), new Problem(cause, problem.message()));
    } else if (node instanceof Node.Sequence list) {
      return new Node.Sequence(list.items(), place, list.extent());
    } else if (node instanceof Node.Mapping map) {
      return new Node.Mapping(map.entries(), place, map.extent());
    }
    return node instanceof Node.Null ? new Node.Null(place) : node;
  }
}
