package dev.tend.gapi.puppet;

import dev.tend.api.gapi.Gapi;
import dev.tend.api.gapi.GapiContext;
import dev.tend.api.gapi.GapiFlag;
import dev.tend.api.gapi.GapiName;
import dev.tend.api.gapi.GraphSource;
import dev.tend.api.graph.InvalidGraphException;
import java.util.List;
import org.osgi.service.component.annotations.Component;

/** Runs Puppet manifests. */
@Component
@GapiName("puppet")
public final class PuppetGapi implements Gapi {
  @Override
  public List<String> extensions() {
    return List.of(".pp");
  }

  @Override
  public List<GapiFlag> flags() {
    return PuppetArguments.DECLARED_FLAGS;
  }

  @Override
  public GraphSource open(GapiContext context) throws InvalidGraphException {
    PuppetArguments arguments = PuppetArguments.parse(context.arguments());
    context.signal();
    return new CatalogLoader(arguments, context);
  }
}
