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
record YamlPacker(
    YamlArguments arguments, GapiContext context, YamlNode.Mapping facts, InputFiles inputs)
    implements Portable.Packer {
  @Override
  public Portable.Parcel pack() throws InvalidGraphException {
    inputs.beginLoad(arguments.graph());
    YamlArguments relative = arguments.withRealFolder().relativeToWorkingFolder();
    Optional<Graph> graph;
    try {
      graph = Optional.of(new YamlGraphReader(relative, context, inputs).read(facts).graph());
      inputs.closeUnusedWatches();
    } catch (InvalidGraphException invalid) {
      graph = invalid.readable();
    }
    Map<Path, Bytes> files = new HashMap<>(inputs.filesRead());
    for (Map.Entry<Path, Bytes> file : files.entrySet()) {
      file.setValue(RemoteHostList.withoutPasswords(file.getKey().toString(), file.getValue()));
    }
    return new Portable.Parcel(relative.graph().resolveSibling(""), files, graph);
  }

  @Override
  public void close() {
    inputs.close();
  }
}
