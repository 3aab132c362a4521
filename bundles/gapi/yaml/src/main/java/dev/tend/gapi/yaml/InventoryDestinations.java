package dev.tend.gapi.yaml;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Value;
import dev.tend.api.travel.Portable;
import dev.tend.gapi.yaml.inventory.Inventory;
import dev.tend.gapi.yaml.inventory.InventoryVariables;
import dev.tend.gapi.yaml.syntax.ExpectNode;
import dev.tend.gapi.yaml.syntax.YamlNode;
import dev.tend.gapi.yaml.value.VariableScope;
import java.util.List;
import java.util.Set;

/** Reads from an inventory how to log in to each of its hosts. */
record InventoryDestinations(Inventory inventory, InventoryVariables variables) {
  private static final Set<String> SSH =
      Set.of("", "ssh", "smart", "ansible.builtin.ssh", "paramiko");

  InventoryDestinations(Inventory inventory, VariableScope graph) {
    this(inventory, new InventoryVariables(inventory, graph, null));
  }

  List<Portable.Login> logins() throws InvalidGraphException {
    if (inventory.hosts().isEmpty()) {
      throw new InvalidGraphException(
          file(), "the inventory has no hosts; add some under \"hosts\"");
    }
    return inventory.hosts().stream().map(this::loginOf).toList();
  }

  private Portable.Login loginOf(String host) {
    Value.Text name = new Value.Text(host, false, file());
    try {
      Value.Text connection = setting(host, "ansible_connection");
      if (!SSH.contains(connection.text())) {
        throw new InvalidGraphException(
            connection.place(),
            "%s has an ansible_connection other than ssh; leave it out with --limit '!%s'"
                .formatted(host, host));
      }
      return new Portable.Login(
          name,
          setting(host, "ansible_ssh_host", "ansible_host"),
          setting(host, "ansible_ssh_user", "ansible_user"),
          setting(host, "ansible_ssh_port", "ansible_port"),
          List.of());
    } catch (InvalidGraphException invalid) {
      return new Portable.Login(name, name, name, name, invalid.problems());
    }
  }

  /** The first of these variables that is set, or else empty text. */
  private Value.Text setting(String host, String... spellings) throws InvalidGraphException {
    for (String spelling : spellings) {
      YamlNode value = variables.valueOf(host, spelling);
      if (value != null && !(value instanceof YamlNode.Null)) {
        return new Value.Text(
            ExpectNode.text(value, spelling + " of " + host), false, value.place());
      }
    }
    return new Value.Text("", false, file());
  }

  private Place file() {
    return Place.of(inventory.file().toString());
  }
}
