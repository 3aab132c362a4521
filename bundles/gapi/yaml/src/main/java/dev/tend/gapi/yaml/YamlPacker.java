package dev.tend.gapi.yaml;

import dev.tend.api.Bytes;
import dev.tend.api.gapi.GapiContext;
import dev.tend.api.graph.Graph;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.travel.Portable;
import dev.tend.gapi.yaml.input.InputFiles;
import dev.tend.gapi.yaml.syntax.YamlNode;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * Reads a graph as another host would, to learn which files that host needs. The graph is named by
 * a relative path, so a path is absolute only if the graph says so. Such a file belongs to the
 * other host, and is not sent.
 */
final class YamlPacker implements Portable.Packer {
  private final YamlArguments arguments;
  private final GapiContext context;
  private final YamlNode.Mapping facts;
  private final InputFiles inputs;

  YamlPacker(YamlArguments arguments, GapiContext context, YamlNode.Mapping facts) {
    this.arguments = arguments;
    this.context = context;
    this.facts = facts;
    inputs = new InputFiles(context, true);
  }

  @Override
  public Portable.Parcel pack() throws InvalidGraphException {
    inputs.beginLoad(arguments.graph());
    YamlArguments relative = arguments.withRealFolder().relativeToWorkingFolder();
    YamlGraphReader reader = new YamlGraphReader(relative, context, inputs);
    reader.useFactsOf(facts);
    reader.read();
    Optional<Graph> graph;
    try {
      graph = Optional.of(reader.graph());
      inputs.closeUnusedWatches();
    } catch (InvalidGraphException invalid) {
      graph = invalid.readable();
    }
    Map<Path, Bytes> files = new HashMap<>();
    for (Map.Entry<Path, Bytes> file : inputs.filesRead().entrySet()) {
      files.put(
          file.getKey(),
          RemoteHostList.withoutPasswords(file.getKey().toString(), file.getValue()));
    }
    return new Portable.Parcel(relative.graph().resolveSibling(""), files, graph);
  }

  @Override
  public void close() {
    inputs.close();
  }
}
