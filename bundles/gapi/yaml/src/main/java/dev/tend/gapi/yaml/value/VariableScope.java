package dev.tend.gapi.yaml.value;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Spelling;
import dev.tend.gapi.yaml.syntax.YamlNode;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The names that a value can use: the variables, {@code facts}, {@code hosts}, and in a resource
 * with {@code each}, {@code item}.
 */
public record VariableScope(
    TagEvaluator evaluator,
    VariableTable variables,
    FactsVariable facts,
    HostsVariable hosts,
    @Nullable YamlNode item) {
  public VariableScope withItem(@Nullable YamlNode item) {
    return new VariableScope(evaluator, variables, facts, hosts, item);
  }

  /** The node with every tag in it evaluated. */
  public YamlNode resolve(YamlNode node) throws InvalidGraphException {
    return evaluator.resolve(node, this);
  }

  /** Whether the value of a {@code when} is true. */
  public boolean isTrue(YamlNode condition) throws InvalidGraphException {
    return evaluator.isTrue(condition, this);
  }

  /** The value of a name with its tags evaluated, or null if the name is undefined. */
  public @Nullable YamlNode get(String name) throws InvalidGraphException {
    return switch (name) {
      case "item" -> item;
      case "facts" -> facts.value();
      case "hosts" -> hosts.value();
      // A variable has one value in the whole graph, so it cannot see the item of its first user.
      default -> variables.get(name, withItem(null));
    };
  }

  /** The cause and the cure, for a name that is undefined. */
  public String explainUndefined(String name) {
    if (name.equals("item")) {
      return "\"item\" is undefined: only a resource with \"each\" has one";
    }
    Set<String> names = variables.names();
    names.add("facts");
    names.add("hosts");
    if (item != null) {
      names.add("item");
    }
    return "\""
        + name
        + "\" is undefined"
        + (Spelling.nearest(name, names).isPresent()
            ? Spelling.hint(name, names)
            : "; declare it under vars, or pass it with --var");
  }
}
