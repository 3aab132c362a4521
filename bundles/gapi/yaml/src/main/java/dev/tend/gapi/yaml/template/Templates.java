package dev.tend.gapi.yaml.template;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.gapi.yaml.syntax.Node;

/** Renders templates. */
@SuppressWarnings("DoNotCallSuggester")
public final class Templates {
  public Node.Scalar render(String source, Place place, Names names) throws InvalidGraphException {
    throw new InvalidGraphException(place, "templates are not supported yet");
  }

  public boolean holds(String source, Place place, Names names) throws InvalidGraphException {
    throw new InvalidGraphException(place, "expressions are not supported yet");
  }
}
