package dev.tend.gapi.yaml.inventory;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Problem;
import dev.tend.gapi.yaml.syntax.YamlNode;
import dev.tend.gapi.yaml.value.VariableScope;
import dev.tend.gapi.yaml.value.VariableSource;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What an inventory gives to one load: this host's variables, and Ansible's {@code groups}, {@code
 * hostvars} and their like. It notes what is read, since only that is sent to a remote host.
 */
public final class InventoryVariables {
  static final List<String> PROVIDED =
      List.of(
          "inventory_hostname", "inventory_hostname_short", "group_names", "groups", "hostvars");

  private final Inventory inventory;
  private final VariableScope graph;
  private final @Nullable String self;
  private final Map<String, HostVariables> hosts = new HashMap<>();
  private final Set<YamlNode> reached = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Set<Problem> unreadable = new LinkedHashSet<>();
  private @Nullable YamlNode groups;
  private @Nullable YamlNode hostvars;

  /**
   * Reads nothing yet.
   *
   * @param self the host that the graph is read as, or null on an initiator that only logs in
   */
  public InventoryVariables(Inventory inventory, VariableScope graph, @Nullable String self) {
    this.inventory = inventory;
    this.graph = graph;
    this.self = self;
  }

  /** Adds this host's variables to the graph's table. */
  public void declare() throws InvalidGraphException {
    String host = Objects.requireNonNull(self);
    graph.variables().setInventory(of(host), new Provided(host));
  }

  /** A variable as any host has it, or null if it is undefined there. */
  public @Nullable YamlNode valueOf(String host, String name) throws InvalidGraphException {
    HostVariables variables = of(host);
    YamlNode value = variables.isDeclared(name) ? variables.scope().get(name) : null;
    return value == null ? null : variables.scope().resolve(value);
  }

  private HostVariables of(String host) throws InvalidGraphException {
    HostVariables variables = hosts.get(host);
    if (variables == null) {
      List<Map<String, YamlNode.Entry>> layers;
      try {
        layers = inventory.layersOf(host);
      } catch (InvalidGraphException invalid) {
        unreadable.addAll(invalid.problems());
        throw invalid;
      }
      if (host.equals(self)) {
        variables = HostVariables.ofThisHost(layers, graph, reached);
      } else {
        variables = HostVariables.ofOtherHost(host, layers, graph, reached);
        variables.scope().variables().setInventory(variables, new Provided(host));
      }
      hosts.put(host, variables);
    }
    return variables;
  }

  Inventory inventory() {
    return inventory;
  }

  String self() {
    return Objects.requireNonNull(self);
  }

  /** The hosts whose variables have been looked at. */
  Set<String> hostsRead() throws InvalidGraphException {
    if (!unreadable.isEmpty()) {
      throw new InvalidGraphException(List.copyOf(unreadable));
    }
    return new TreeSet<>(hosts.keySet());
  }

  boolean wasRead(YamlNode declared) {
    return reached.contains(declared);
  }

  /** The variables that Ansible sets for each host. */
  private final class Provided implements VariableSource {
    private final String host;
    private @Nullable YamlNode groupNames;

    Provided(String host) {
      this.host = host;
    }

    @Override
    public Collection<String> names() {
      return PROVIDED;
    }

    @Override
    public @Nullable YamlNode get(String name) {
      return switch (name) {
        case "inventory_hostname" -> text(host);
        case "inventory_hostname_short" -> text(HostMatcher.shortName(host));
        case "group_names" -> groupNames();
        case "groups" -> groups();
        case "hostvars" -> hostvars();
        default -> null;
      };
    }

    private YamlNode groupNames() {
      if (groupNames == null) {
        Set<String> names = new TreeSet<>(inventory.groupsOf(host));
        names.remove(Inventory.ALL);
        groupNames = list(names);
      }
      return groupNames;
    }

    @Override
    public void clearCache() {
      hostvars = null;
      hosts.values().forEach(HostVariables::clearCache);
    }
  }

  private YamlNode groups() {
    if (groups == null) {
      Map<String, List<String>> members = inventory.groups();
      groups = lazyMap(members.keySet(), name -> list(members.getOrDefault(name, List.of())));
    }
    return groups;
  }

  private YamlNode hostvars() {
    if (hostvars == null) {
      hostvars = lazyMap(inventory.hosts(), this::entryOfHostvars);
    }
    return hostvars;
  }

  /** As in Ansible, the graph's own variables are not listed, and only this host has facts. */
  private YamlNode entryOfHostvars(String host) throws InvalidGraphException {
    HostVariables variables = of(host);
    Set<String> names = new LinkedHashSet<>(variables.names());
    names.addAll(graph.variables().namesFromCommandLine());
    names.addAll(PROVIDED);
    names.remove("hostvars");
    if (host.equals(self)) {
      names.addAll(graph.variables().namesOfAnsibleFacts());
    }
    return lazyMap(names, name -> Objects.requireNonNull(variables.scope().get(name)));
  }

  private interface Lookup {
    YamlNode get(String key) throws InvalidGraphException;
  }

  private static YamlNode lazyMap(Collection<String> keys, Lookup lookup) {
    Map<String, YamlNode.Entry> entries = new LinkedHashMap<>();
    for (String key : keys) {
      YamlNode value = new YamlNode.Deferred(Place.NOWHERE, () -> lookup.get(key));
      entries.put(key, new YamlNode.Entry(key, Place.NOWHERE, value));
    }
    return new YamlNode.Mapping(entries, Place.NOWHERE).asAnsible();
  }

  private static YamlNode list(Collection<String> names) {
    List<YamlNode> items = names.stream().map(InventoryVariables::text).toList();
    return new YamlNode.Sequence(items, Place.NOWHERE).asAnsible();
  }

  private static YamlNode text(String name) {
    return new YamlNode.Scalar(name, false, Place.NOWHERE).asAnsible();
  }
}
