package dev.tend.gapi.yaml;

import dev.tend.api.gapi.GapiContext;
import dev.tend.api.gapi.HostInventory;
import dev.tend.api.graph.Graph;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.gapi.yaml.input.InputFiles;
import dev.tend.gapi.yaml.inventory.HostMatcher;
import dev.tend.gapi.yaml.inventory.Inventory;
import dev.tend.gapi.yaml.syntax.YamlNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads one graph as each host of its inventory. No file or template is parsed twice. */
record InventoryGraphs(
    YamlArguments arguments,
    GapiContext context,
    InputFiles inputs,
    GraphPreamble preamble,
    Inventory inventory)
    implements HostInventory {

  static Optional<HostInventory> read(
      YamlArguments arguments, GapiContext context, InputFiles inputs)
      throws InvalidGraphException {
    GraphPreamble preamble = new GraphPreamble(arguments, context, inputs);
    YamlNode.Mapping root = preamble.readRoot();
    if (!preamble.namesInventory(root)) {
      return Optional.empty();
    }
    Inventory inventory = preamble.readInventory(root);
    return Optional.of(new InventoryGraphs(arguments, context, inputs, preamble, inventory));
  }

  @Override
  public List<String> hosts() {
    return inventory.hosts();
  }

  @Override
  public Map<String, List<String>> groups() {
    return inventory.groups();
  }

  /** A name that the user gave is taken to be meant as one of the hosts. */
  @Override
  public boolean includesThisHost() throws InvalidGraphException {
    return !preamble.isSystemsName()
        || !HostMatcher.candidates(hosts(), preamble.scope().facts(), true).isEmpty();
  }

  @Override
  public Graph graphOf(String host) throws InvalidGraphException {
    return new YamlGraphReader(arguments, context, inputs, preamble.forHost(host))
        .read(null)
        .graph();
  }
}
