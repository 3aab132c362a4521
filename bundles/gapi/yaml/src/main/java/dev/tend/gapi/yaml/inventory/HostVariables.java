package dev.tend.gapi.yaml.inventory;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.gapi.yaml.syntax.YamlNode;
import dev.tend.gapi.yaml.syntax.YamlTag;
import dev.tend.gapi.yaml.value.DeferredParts;
import dev.tend.gapi.yaml.value.FactsVariable;
import dev.tend.gapi.yaml.value.VariableScope;
import dev.tend.gapi.yaml.value.VariableSource;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The variables that an inventory declares for one host. Each part of a list or map is evaluated
 * only when it is read, so an address can be read without the password next to it.
 */
final class HostVariables implements VariableSource {
  private final List<Map<String, YamlNode.Entry>> layers;
  private final Map<String, YamlNode.Entry> strongest;
  private final VariableScope graph;
  private final Set<YamlNode> reached;
  private final Map<String, YamlNode> values = new HashMap<>();

  /** The name of the host, unless it is the one that the graph is read as. */
  private final @Nullable String other;

  private final VariableScope scope;

  private HostVariables(
      @Nullable String other,
      List<Map<String, YamlNode.Entry>> layers,
      VariableScope graph,
      Set<YamlNode> reached) {
    this.other = other;
    this.layers = layers;
    this.graph = graph;
    this.reached = reached;
    strongest = strongestOf(layers);
    scope =
        other == null
            ? graph
            : new VariableScope(
                graph.evaluator(),
                graph.variables().forOtherHost(),
                FactsVariable.ofOtherHost(other),
                graph.hosts(),
                null);
  }

  /** Each node that is read is added to {@code reached}. */
  static HostVariables ofThisHost(
      List<Map<String, YamlNode.Entry>> layers, VariableScope graph, Set<YamlNode> reached) {
    return new HostVariables(null, layers, graph, reached);
  }

  /**
   * These get a scope of their own, with the variables of the command line and of the graph's own
   * file. Those of included files are left out, since each host may include others.
   */
  static HostVariables ofOtherHost(
      String host,
      List<Map<String, YamlNode.Entry>> layers,
      VariableScope graph,
      Set<YamlNode> reached) {
    return new HostVariables(host, layers, graph, reached);
  }

  static Map<String, YamlNode.Entry> strongestOf(List<Map<String, YamlNode.Entry>> layers) {
    Map<String, YamlNode.Entry> strongest = new LinkedHashMap<>();
    layers.forEach(strongest::putAll);
    return strongest;
  }

  VariableScope scope() {
    return scope;
  }

  /** Whether the inventory or the command line declares it. */
  boolean isDeclared(String name) {
    return strongest.containsKey(name) || graph.variables().fromCommandLine(name) != null;
  }

  @Override
  public Collection<String> names() {
    return strongest.keySet();
  }

  @Override
  public List<YamlNode.Entry> declarations(String name) {
    return layers.reversed().stream().map(it -> it.get(name)).filter(Objects::nonNull).toList();
  }

  @Override
  public @Nullable YamlNode get(String name) throws InvalidGraphException {
    YamlNode value = values.get(name);
    if (value == null) {
      YamlNode.Entry declaration = other == null ? strongest.get(name) : declarationForOther(name);
      if (declaration == null) {
        return null;
      }
      value = open(name, name, declaration.value());
      values.put(name, value);
    }
    return value;
  }

  private YamlNode.@Nullable Entry declarationForOther(String name) {
    YamlNode.Entry found = graph.variables().fromCommandLine(name);
    found = found == null ? strongest.get(name) : found;
    return found == null ? graph.variables().commonToAllHosts(name) : found;
  }

  @Override
  public void clearCache() {
    values.clear();
  }

  /** Evaluates a tag, and puts off the parts of a list or map. */
  private YamlNode open(String variable, String path, YamlNode node) throws InvalidGraphException {
    reached.add(node);
    if (DeferredParts.hasParts(node)) {
      return DeferredParts.of(path, node, (pathOfPart, part) -> open(variable, pathOfPart, part));
    } else if (!node.expandedSize().needsEvaluation()) {
      return node;
    }
    String label = other == null ? path : "hostvars[" + other + "]." + path;
    return graph
        .variables()
        .evaluateInChain(label, node.place(), () -> evaluate(variable, label, node));
  }

  private YamlNode evaluate(String variable, String label, YamlNode node)
      throws InvalidGraphException {
    if (other == null || !mayHoldSecret(node)) {
      return scope.resolve(node);
    } else if (node instanceof YamlNode.Tagged tagged && isThisHostsToo(variable, tagged)) {
      return graph.resolve(node);
    }
    throw new InvalidGraphException(
        node.place(),
        label
            + " is another host's secret, which is not read; if both hosts need it, declare it for"
            + " a group that has both");
  }

  /** One declaration may still name a different secret for each host, by a template. */
  private boolean isThisHostsToo(String variable, YamlNode.Tagged secret)
      throws InvalidGraphException {
    List<YamlNode.Entry> own = graph.variables().declarations(variable);
    YamlNode.Entry others = Objects.requireNonNull(declarationForOther(variable));
    return secret.tag() == YamlTag.SECRET
        && graph.variables().hasInventory()
        && !own.isEmpty()
        && own.getFirst().place().equals(others.place())
        && !mayHoldSecret(secret.argument())
        && textsIn(scope.resolve(secret.argument()))
            .equals(textsIn(graph.resolve(secret.argument())));
  }

  private static List<String> textsIn(YamlNode node) {
    return node instanceof YamlNode.Scalar scalar
        ? List.of(scalar.text())
        : partsOf(node).stream().flatMap(part -> textsIn(part).stream()).toList();
  }

  /** A file under {@code !ansible} may have secrets of its own. */
  static boolean mayHoldSecret(YamlNode node) {
    return (node instanceof YamlNode.Tagged tagged
            && (tagged.tag() == YamlTag.SECRET || tagged.tag() == YamlTag.ANSIBLE))
        || partsOf(node).stream().anyMatch(HostVariables::mayHoldSecret);
  }

  private static List<YamlNode> partsOf(YamlNode node) {
    return switch (node) {
      case YamlNode.Tagged tagged -> List.of(tagged.argument());
      case YamlNode.Sequence list -> list.items();
      case YamlNode.Mapping map ->
          map.entries().values().stream().map(YamlNode.Entry::value).toList();
      default -> List.of();
    };
  }
}
