package dev.tend.gapi.yaml;

import dev.tend.api.Bytes;
import dev.tend.api.gapi.GapiContext;
import dev.tend.api.graph.Graph;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.travel.Portable;
import dev.tend.gapi.yaml.input.Inputs;
import dev.tend.gapi.yaml.syntax.Node;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * Reads a graph as another host would, to learn which files that takes. It names the graph by a
 * relative path, so that a path is absolute only if the graph says so: such a file is the host's
 * own.
 */
final class YamlPacker implements Portable.Packer {
  private final Arguments arguments;
  private final GapiContext context;
  private final Node.Mapping facts;
  private final Inputs inputs;

  YamlPacker(Arguments arguments, GapiContext context, Node.Mapping facts) {
    this.arguments = arguments;
    this.context = context;
    this.facts = facts;
    inputs = Inputs.forAnotherHost(context);
  }

  @Override
  public Portable.Parcel pack() throws InvalidGraphException {
    inputs.beginLoad();
    inputs.watch(arguments.graph());
    Arguments near = arguments.pinned().relative();
    Load load = new Load(near, context, inputs);
    load.assume(facts);
    load.read();
    Optional<Graph> graph;
    try {
      graph = Optional.of(load.graph());
      inputs.dropUnused();
    } catch (InvalidGraphException invalid) {
      graph = invalid.readable();
    }
    Map<Path, Bytes> files = new HashMap<>();
    for (Map.Entry<Path, Bytes> file : inputs.packed().entrySet()) {
      files.put(
          file.getKey(), Destinations.withoutPasswords(file.getKey().toString(), file.getValue()));
    }
    return new Portable.Parcel(near.graph().resolveSibling(""), files, graph);
  }

  @Override
  public void close() {
    inputs.close();
  }
}
