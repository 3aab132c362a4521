package dev.tend.gapi.yaml;

import dev.tend.api.gapi.Gapi;
import dev.tend.api.gapi.GapiContext;
import dev.tend.api.gapi.GapiName;
import dev.tend.api.gapi.GraphSource;
import dev.tend.api.graph.InvalidGraphException;
import java.util.List;
import org.osgi.service.component.annotations.Component;

/** Graphs from YAML and JSON files. */
@Component
@GapiName("yaml")
public final class YamlGapi implements Gapi {
  @Override
  public List<String> extensions() {
    return List.of(".yaml", ".yml", ".json");
  }

  @Override
  public GraphSource open(GapiContext context) throws InvalidGraphException {
    GraphSource source = new YamlSource(Arguments.parse(context.arguments()), context);
    context.signal();
    return source;
  }
}
