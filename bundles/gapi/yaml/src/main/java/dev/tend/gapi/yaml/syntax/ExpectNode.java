package dev.tend.gapi.yaml.syntax;

import dev.tend.api.graph.InvalidGraphException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checks that a node has the type that its position needs, and words the error if not. */
public final class ExpectNode {
  private ExpectNode() {}

  public static YamlNode.Mapping map(YamlNode node, String rule) throws InvalidGraphException {
    if (node instanceof YamlNode.Mapping map) {
      return map;
    }
    throw mismatch(node, rule);
  }

  public static List<YamlNode> list(YamlNode node, String rule) throws InvalidGraphException {
    if (node instanceof YamlNode.Sequence list) {
      return list.items();
    }
    throw mismatch(node, rule);
  }

  /** The items of a list. Nothing is an empty list, and anything else a list of one. */
  public static List<YamlNode> oneOrMore(@Nullable YamlNode node) {
    if (node instanceof YamlNode.Sequence list) {
      return list.items();
    }
    return node == null || node instanceof YamlNode.Null ? List.of() : List.of(node);
  }

  /** Text that is neither empty nor a secret. */
  public static String text(YamlNode node, String what) throws InvalidGraphException {
    if (!(node instanceof YamlNode.Scalar scalar)) {
      throw mismatch(node, what + " must be text");
    } else if (scalar.secret()) {
      throw new InvalidGraphException(
          node.place(), what + " cannot be made from a secret, because it shows in messages");
    } else if (scalar.text().isEmpty()) {
      throw new InvalidGraphException(node.place(), what + " cannot be empty");
    }
    return scalar.text();
  }

  public static boolean flag(YamlNode node, String what) throws InvalidGraphException {
    if (node instanceof YamlNode.Scalar scalar) {
      Boolean truth = scalar.asFlag();
      if (truth != null) {
        return truth;
      }
      // YAML 1.1 has y and n too. In expressions they stay text, where they are more often letters.
      if (scalar.text().equalsIgnoreCase("y") || scalar.text().equalsIgnoreCase("n")) {
        return scalar.text().equalsIgnoreCase("y");
      }
    } else if (node instanceof YamlNode.IncompleteText) {
      throw mismatch(node, what);
    }
    throw new InvalidGraphException(node.place(), what + " must be true or false");
  }

  /** The value of a key that has older spellings too, of which only one may be used. */
  public static @Nullable YamlNode oneOf(YamlNode.Mapping map, List<String> spellings)
      throws InvalidGraphException {
    YamlNode.Entry found = null;
    for (String spelling : spellings) {
      YamlNode.Entry entry = map.entries().get(spelling);
      if (entry != null && found != null) {
        throw new InvalidGraphException(
            entry.place(),
            "\"" + spelling + "\" is an old spelling of \"" + found.key() + "\"; keep only one");
      }
      found = entry == null ? found : entry;
    }
    return found == null ? null : map.get(found.key());
  }

  public static InvalidGraphException mismatch(YamlNode node, String rule) {
    if (node instanceof YamlNode.Faulty faulty) {
      return new InvalidGraphException(List.of(faulty.problem()));
    } else if (node instanceof YamlNode.IncompleteText incomplete) {
      return new InvalidGraphException(List.of(incomplete.problem()));
    }
    return new InvalidGraphException(node.place(), rule + ", but here is " + node.describeType());
  }
}
