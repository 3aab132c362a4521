package dev.tend.engine.run;

import dev.tend.api.gapi.Gapi;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Spelling;
import dev.tend.api.kind.Resource;
import dev.tend.engine.Input;
import dev.tend.engine.bind.InstalledKind;
import dev.tend.engine.compile.Kinds;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Finds the kind or GAPI that a graph asks for. */
final class Catalog implements Kinds {
  private final Plugins plugins;
  private final Map<String, InstalledKind<?>> examined = new HashMap<>();

  Catalog(Plugins plugins) {
    this.plugins = plugins;
  }

  @Override
  public Set<String> names() {
    return new TreeSet<>(plugins.kindNames());
  }

  /** Gives the same object for as long as the same code serves the kind. */
  @Override
  public synchronized Optional<InstalledKind<?>> find(String name) {
    Resource<?> resource = plugins.kind(name).orElse(null);
    if (resource == null) {
      examined.remove(name);
      return Optional.empty();
    }
    InstalledKind<?> kind = examined.get(name);
    if (kind == null || !kind.resource().equals(resource)) {
      kind = new InstalledKind<>(name, resource);
      examined.put(name, kind);
    }
    return Optional.of(kind);
  }

  Gapi gapiFor(Input input) throws InvalidGraphException {
    if (input.gapi().isPresent()) {
      String name = input.gapi().get();
      Gapi gapi = plugins.gapi(name).orElse(null);
      if (gapi == null) {
        String hint = Spelling.hint(name, plugins.gapiNames());
        throw new InvalidGraphException(
            Place.NOWHERE, "the GAPI \"" + name + "\" is not installed" + hint);
      }
      return gapi;
    }
    String file = input.arguments().isEmpty() ? "" : input.arguments().getFirst();
    List<String> known = new ArrayList<>();
    for (String name : new TreeSet<>(plugins.gapiNames())) {
      Gapi gapi = plugins.gapi(name).orElse(null);
      for (String extension : gapi == null ? List.<String>of() : gapi.extensions()) {
        if (gapi != null && file.toLowerCase(Locale.ROOT).endsWith(extension)) {
          return gapi;
        }
        known.add(extension);
      }
    }
    throw new InvalidGraphException(
        Place.of(file),
        "no installed GAPI reads files with this ending; use one of "
            + String.join(", ", known)
            + ", or name the GAPI, as in --gapi yaml");
  }
}
