package dev.tend.gapi.yaml.value;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.gapi.yaml.syntax.Node;
import dev.tend.gapi.yaml.template.Names;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The names that a value can use: the variables, {@code facts}, {@code hosts}, and under each,
 * {@code item}.
 */
public final class Scope implements Names {
  private final Evaluator evaluator;
  private final Variables variables;
  private final Facts facts;
  private final Hosts hosts;
  private final @Nullable Node item;

  public Scope(Evaluator evaluator, Variables variables, Facts facts, Hosts hosts) {
    this(evaluator, variables, facts, hosts, null);
  }

  private Scope(
      Evaluator evaluator, Variables variables, Facts facts, Hosts hosts, @Nullable Node item) {
    this.hosts = hosts;
    this.evaluator = evaluator;
    this.variables = variables;
    this.facts = facts;
    this.item = item;
  }

  public Scope withItem(Node item) {
    return new Scope(evaluator, variables, facts, hosts, item);
  }

  /** The node with every tag in it worked out. */
  public Node resolve(Node node) throws InvalidGraphException {
    return evaluator.resolve(node, this);
  }

  /** Whether the value of a {@code when} is true. */
  public boolean holds(Node condition) throws InvalidGraphException {
    return evaluator.holds(condition, this);
  }

  @Override
  public @Nullable Node get(String name) throws InvalidGraphException {
    return switch (name) {
      case "item" -> item;
      case "facts" -> facts.all();
      case "hosts" -> hosts.all();
      // A variable has one value in the whole graph, so it cannot see the item of its first user.
      default ->
          variables.get(name, item == null ? this : new Scope(evaluator, variables, facts, hosts));
    };
  }

  @Override
  public Set<String> all() {
    Set<String> names = variables.names();
    names.add("facts");
    names.add("hosts");
    if (item != null) {
      names.add("item");
    }
    return names;
  }
}
