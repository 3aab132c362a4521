package dev.tend.gapi.yaml.syntax;

import dev.tend.api.graph.InvalidGraphException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes a node for the sort that its position calls for, or says what should have been there. */
public final class Expect {
  private Expect() {}

  public static Node.Mapping map(Node node, String rule) throws InvalidGraphException {
    if (node instanceof Node.Mapping map) {
      return map;
    }
    throw mismatch(node, rule);
  }

  public static List<Node> list(Node node, String rule) throws InvalidGraphException {
    if (node instanceof Node.Sequence list) {
      return list.items();
    }
    throw mismatch(node, rule);
  }

  /** The items of a list; anything else is a list of one. */
  public static List<Node> oneOrMore(Node node) {
    if (node instanceof Node.Sequence list) {
      return list.items();
    }
    return node instanceof Node.Null ? List.of() : List.of(node);
  }

  /** Text that is not empty and may be shown. */
  public static String text(Node node, String what) throws InvalidGraphException {
    if (!(node instanceof Node.Scalar scalar)) {
      throw mismatch(node, what + " must be text");
    }
    if (scalar.secret()) {
      throw new InvalidGraphException(
          node.place(), what + " cannot be made from a secret, because it shows in messages");
    }
    if (scalar.text().isEmpty()) {
      throw new InvalidGraphException(node.place(), what + " cannot be empty");
    }
    return scalar.text();
  }

  public static boolean flag(Node node, String what) throws InvalidGraphException {
    if (node instanceof Node.Scalar scalar) {
      Boolean truth = scalar.truth();
      if (truth != null) {
        return truth;
      }
      // YAML 1.1 has these too. Expressions leave them alone: there, "n" is more often a letter.
      if (scalar.text().equalsIgnoreCase("y") || scalar.text().equalsIgnoreCase("n")) {
        return scalar.text().equalsIgnoreCase("y");
      }
    } else if (node instanceof Node.FromBlank) {
      throw mismatch(node, what);
    }
    throw new InvalidGraphException(node.place(), what + " must be true or false");
  }

  /** The value of a key that has older spellings too, of which only one may be used. */
  public static @Nullable Node oneOf(Node.Mapping map, List<String> spellings)
      throws InvalidGraphException {
    Node.Entry found = null;
    for (String spelling : spellings) {
      Node.Entry entry = map.entries().get(spelling);
      if (entry != null) {
        if (found != null) {
          throw new InvalidGraphException(
              entry.place(),
              "\"" + spelling + "\" is an old spelling of \"" + found.key() + "\"; keep only one");
        }
        found = entry;
      }
    }
    return found == null ? null : map.get(found.key());
  }

  public static InvalidGraphException mismatch(Node node, String rule) {
    if (node instanceof Node.Faulty faulty) {
      return new InvalidGraphException(List.of(faulty.problem()));
    } else if (node instanceof Node.FromBlank lacking) {
      return new InvalidGraphException(List.of(lacking.problem()));
    }
    return new InvalidGraphException(node.place(), rule + ", but here is " + node.sort());
  }
}
