package dev.tend.gapi.yaml.value;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Spelling;
import dev.tend.gapi.yaml.syntax.ExpectNode;
import dev.tend.gapi.yaml.syntax.YamlNode;
import dev.tend.gapi.yaml.syntax.YamlTag;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The names that a value can use: the variables, {@code facts}, {@code hosts}, and in a resource
 * with {@code each}, {@code item}.
 *
 * @param variables those of the graph's files, or in a role, those of the role's files
 * @param role null outside a role
 */
public record VariableScope(
    TagEvaluator evaluator,
    VariableTable variables,
    FactsVariable facts,
    HostsVariable hosts,
    @Nullable YamlNode item,
    @Nullable RoleVariables role) {
  /** A scope outside any role. */
  public VariableScope(
      TagEvaluator evaluator,
      VariableTable variables,
      FactsVariable facts,
      HostsVariable hosts,
      @Nullable YamlNode item) {
    this(evaluator, variables, facts, hosts, item, null);
  }

  public VariableScope withItem(@Nullable YamlNode item) {
    return new VariableScope(evaluator, variables, facts, hosts, item, role);
  }

  /** The folder of the role that is being read, or null outside a role. */
  @Nullable Path roleFolder() {
    return role == null ? null : role.folder();
  }

  /** The node with every tag in it evaluated. */
  public YamlNode resolve(YamlNode node) throws InvalidGraphException {
    return evaluator.resolve(node, this);
  }

  /** Like {@link #resolve}, but the parts of a list or map may be left deferred. */
  public YamlNode open(YamlNode node) throws InvalidGraphException {
    if (node instanceof YamlNode.Tagged tagged && tagged.tag() == YamlTag.VAR) {
      return find(ExpectNode.text(tagged.argument(), "the name after !var"), tagged.place());
    } else if (node instanceof YamlNode.Deferred) {
      return node.force();
    }
    return defersPartsOf(node)
        ? DeferredParts.of("", node, (_, part) -> open(part))
        : resolve(node);
  }

  /** A part may be another host's secret, so it is fetched, and sent, only if it is read. */
  static boolean defersPartsOf(YamlNode node) {
    return node.expandedSize().needsEvaluation() && DeferredParts.hasParts(node);
  }

  /** Whether the value of a {@code when} is true. */
  public boolean isTrue(YamlNode condition) throws InvalidGraphException {
    return evaluator.isTrue(condition, this);
  }

  /** The value of a name with its tags evaluated, or null if the name is undefined. */
  public @Nullable YamlNode get(String name) throws InvalidGraphException {
    return switch (name) {
      case "item" -> item == null ? null : item.force();
      case "facts" -> facts.value();
      case "hosts" -> hosts.value();
      // A variable has one value in the whole graph, so it cannot see the item of its first user.
      default -> role == null ? variables.get(name, withItem(null)) : role.get(name);
    };
  }

  Set<String> names() {
    Set<String> names = role == null ? variables.names() : role.names();
    names.addAll(List.of("facts", "hosts"));
    if (item != null) {
      names.add("item");
    }
    return names;
  }

  /** The cause and the cure, for a name that is undefined. */
  public String explainUndefined(String name) {
    if (name.equals("item")) {
      return "\"item\" is undefined: only a resource with \"each\" has one"
          + (role == null ? "" : "; pass the item of a use to its role under \"with\"");
    }
    Set<String> names = names();
    String cure =
        Spelling.nearest(name, names).isPresent() ? Spelling.hint(name, names) : whereToDeclare();
    return '"' + name + "\" is undefined" + cure;
  }

  private String whereToDeclare() {
    if (role != null) {
      return "; declare it under the role's params or vars";
    }
    return variables.hasInventory()
        ? "; declare it in the inventory, or under vars"
        : "; declare it under vars, or pass it with --var";
  }

  /** Follows a dotted path, such as {@code sites.0.port}, from a name down into its value. */
  public YamlNode follow(String path, Place place) throws InvalidGraphException {
    return resolve(find(path, place));
  }

  /** Like {@link #follow}, but the parts of a list or map may be left deferred. */
  public YamlNode find(String path, Place place) throws InvalidGraphException {
    String[] steps = path.split("\\.", -1);
    YamlNode node = get(steps[0]);
    if (node == null) {
      throw new InvalidGraphException(place, explainUndefined(steps[0]));
    }
    YamlNode whole = node;
    String walked = steps[0];
    for (int i = 1; i < steps.length; i++) {
      node = step(node, walked, steps[i], place).force();
      walked += "." + steps[i];
    }
    if (node instanceof YamlNode.Null unset && unset.blank()) {
      String cure =
          "give it one: [] is an empty list, \"\" is empty text, and ~ leaves a field unset";
      return new YamlNode.IncompleteText(place, '"' + path + "\" has no value; " + cure);
    }
    // A value that a use has passed to its role keeps its place, where its relative paths start.
    Place home =
        role != null && role.wasGiven(steps[0], whole)
            ? role.placeOfPart(node, whole.place())
            : place;
    return node.movedTo(home);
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
}
