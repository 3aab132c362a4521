package dev.tend.gapi.yaml;

import dev.tend.api.gapi.GapiContext;
import dev.tend.api.gapi.GraphSource;
import dev.tend.api.graph.Graph;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.gapi.yaml.input.Inputs;

/** An open graph file. Each request reads it afresh; only the watches are kept in between. */
final class YamlSource implements GraphSource {

  private final Arguments arguments;
  private final GapiContext context;
  private final Inputs inputs;

  YamlSource(Arguments arguments, GapiContext context) {
    this.arguments = arguments;
    this.context = context;
    this.inputs = new Inputs(context);
  }

  @Override
  public Graph graph() throws InvalidGraphException, InterruptedException {
    Graph graph = load().graph();
    // A failed load may stop short of files that it needs, so only a good one ends watches.
    inputs.dropUnused();
    return graph;
  }

  private Load load() throws InterruptedException {
    inputs.beginLoad();
    inputs.watch(arguments.graph());
    Load load = new Load(arguments.pinned(), context, inputs);
    load.read();
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    return load;
  }

  @Override
  public void close() {
    inputs.close();
  }
}
