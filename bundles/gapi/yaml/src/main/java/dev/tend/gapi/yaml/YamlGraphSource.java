package dev.tend.gapi.yaml;

import dev.tend.api.gapi.GapiContext;
import dev.tend.api.gapi.GraphSource;
import dev.tend.api.graph.Graph;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.gapi.yaml.input.InputFiles;

/** An open graph file. Each request reads it afresh; only the watches are kept in between. */
final class YamlGraphSource implements GraphSource {

  private final YamlArguments arguments;
  private final GapiContext context;
  private final InputFiles inputs;

  YamlGraphSource(YamlArguments arguments, GapiContext context) {
    this.arguments = arguments;
    this.context = context;
    this.inputs = new InputFiles(context, false);
  }

  @Override
  public Graph graph() throws InvalidGraphException, InterruptedException {
    inputs.beginLoad(arguments.graph());
    YamlGraphReader reader = new YamlGraphReader(arguments.withRealFolder(), context, inputs);
    reader.read();
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    Graph graph = reader.graph();
    inputs.closeUnusedWatches();
    return graph;
  }

  @Override
  public void close() {
    inputs.close();
  }
}
