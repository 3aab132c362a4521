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
    this.inputs = new InputFiles(context);
  }

  @Override
  public Graph graph() throws InvalidGraphException, InterruptedException {
    Graph graph = load().graph();
    // A failed load may stop short of files that it needs, so only a good one ends watches.
    inputs.closeUnusedWatches();
    return graph;
  }

  private YamlGraphReader load() throws InterruptedException {
    inputs.beginLoad();
    inputs.watch(arguments.graph());
    YamlGraphReader reader = new YamlGraphReader(arguments.withRealFolder(), context, inputs);
    reader.read();
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    return reader;
  }

  @Override
  public void close() {
    inputs.close();
  }
}
