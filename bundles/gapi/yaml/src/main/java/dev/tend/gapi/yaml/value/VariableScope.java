package dev.tend.gapi.yaml.value;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Spelling;
import dev.tend.gapi.yaml.syntax.YamlNode;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The names that a value can use: the variables, {@code facts}, {@code hosts}, and under each,
 * {@code item}.
 */
public final class VariableScope {
  private final TagEvaluator evaluator;
  private final VariableTable variables;
  private final FactsVariable facts;
  private final HostsVariable hosts;
  private final @Nullable YamlNode item;

  public VariableScope(
      TagEvaluator evaluator, VariableTable variables, FactsVariable facts, HostsVariable hosts) {
    this(evaluator, variables, facts, hosts, null);
  }

  private VariableScope(
      TagEvaluator evaluator,
      VariableTable variables,
      FactsVariable facts,
      HostsVariable hosts,
      @Nullable YamlNode item) {
    this.hosts = hosts;
    this.evaluator = evaluator;
    this.variables = variables;
    this.facts = facts;
    this.item = item;
  }

  public VariableScope withItem(YamlNode item) {
    return new VariableScope(evaluator, variables, facts, hosts, item);
  }

  /** The node with every tag in it worked out. */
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
      default ->
          variables.get(
              name, item == null ? this : new VariableScope(evaluator, variables, facts, hosts));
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
