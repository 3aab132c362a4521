package dev.tend.gapi.yaml.inventory;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Spelling;
import dev.tend.gapi.yaml.value.FactsVariable;
import java.util.List;

/** Finds a machine in an inventory, which may know it by its short name or by its full one. */
public final class HostMatcher {
  private HostMatcher() {}

  /**
   * The name that the inventory has for the machine.
   *
   * @throws InvalidGraphException if it has none. With no groups and no variables, the graph might
   *     undo everything on the machine.
   */
  public static String require(Inventory inventory, FactsVariable facts, boolean isSystemsName)
      throws InvalidGraphException {
    List<String> found = candidates(inventory.hosts(), facts, isSystemsName);
    if (found.size() == 1) {
      return found.getFirst();
    }
    String name = facts.hostname();
    Place place = Place.of(inventory.file().toString());
    if (!found.isEmpty()) {
      throw new InvalidGraphException(
          place,
          "the host \"%s\" could be %s or %s in the inventory; say which with --hostname NAME"
              .formatted(name, found.get(0), found.get(1)));
    }
    List<String> known =
        inventory.hosts().stream()
            .map(host -> name.contains(".") ? host : shortName(host))
            .toList();
    String hint = Spelling.nearest(name, known).isPresent() ? Spelling.hint(name, known) : "";
    String cure =
        isSystemsName ? ", or give the name that it has there with --hostname NAME" : " there";
    throw new InvalidGraphException(
        place, "the host \"%s\" is not in the inventory; add it%s%s".formatted(name, cure, hint));
  }

  /** The hosts that the machine could be: those that the best of its names fits. */
  public static List<String> candidates(
      List<String> hosts, FactsVariable facts, boolean isSystemsName) throws InvalidGraphException {
    String name = facts.hostname();
    if (hosts.contains(name)) {
      return List.of(name);
    }
    List<String> found = named(name, hosts);
    String full = name;
    if (found.isEmpty() && isSystemsName && !name.contains(".") && facts.fqdn().contains(".")) {
      // /etc/hosts may list the name as an alias of localhost.localdomain, or of another machine.
      full = shortName(facts.fqdn()).equalsIgnoreCase(name) ? facts.fqdn() : name;
      found = named(full, hosts);
    }
    if (!found.isEmpty()) {
      return found;
    }
    // Two full names with different domains are two machines, such as staging's and production's.
    return full.contains(".")
        ? named(shortName(full), hosts)
        : hosts.stream().filter(host -> shortName(host).equalsIgnoreCase(name)).toList();
  }

  private static List<String> named(String name, List<String> hosts) {
    return hosts.stream().filter(name::equalsIgnoreCase).toList();
  }

  /** A name without its domain. An IPv4 address stays whole. */
  static String shortName(String name) {
    int dot = name.indexOf('.');
    return dot < 0 || name.matches("[\\d.]+") ? name : name.substring(0, dot);
  }
}
