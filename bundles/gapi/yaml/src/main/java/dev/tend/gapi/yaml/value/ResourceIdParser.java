package dev.tend.gapi.yaml.value;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.ResourceId;
import dev.tend.api.graph.Value;
import java.util.Locale;
import java.util.Optional;

/** Reads the ways in which a graph names kinds, resources and their outputs. */
public final class ResourceIdParser {
  private ResourceIdParser() {}

  /** A kind as the engine knows it. The first releases of mgmt called {@code svc} "service". */
  public static String kind(String written) {
    String kind = written.toLowerCase(Locale.ROOT);
    return kind.equals("service") ? "svc" : kind;
  }

  public static ResourceId parse(String text, Place place) throws InvalidGraphException {
    Optional<ResourceId> id = ResourceId.parse(text);
    if (id.isEmpty()) {
      throw new InvalidGraphException(
          place, "\"" + text + "\" names no resource; write kind[name], as in svc[web]");
    }
    return new ResourceId(kind(id.get().kind()), id.get().name());
  }

  static Value.Reference reference(String text, Place place) throws InvalidGraphException {
    int end = text.lastIndexOf("].");
    if (end < 0 || end + 2 == text.length()) {
      throw new InvalidGraphException(
          place,
          "!ref takes kind[name].output, as in password[app].password, not \"" + text + "\"");
    }
    return new Value.Reference(
        parse(text.substring(0, end + 1), place), text.substring(end + 2), place);
  }
}
