package dev.tend.example.mirror;

import dev.tend.api.Subscription;
import dev.tend.api.gapi.Gapi;
import dev.tend.api.gapi.GapiContext;
import dev.tend.api.gapi.GapiName;
import dev.tend.api.gapi.GraphSource;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.api.machine.PathWatches.Scope;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.osgi.service.component.annotations.Component;

/**
 * Keeps one folder a copy of another: {@code tend run --gapi mirror SOURCE --var to=COPY}. Whatever
 * else is in the copy is removed.
 */
@Component
@GapiName("mirror")
public final class MirrorGapi implements Gapi {
  @Override
  public GraphSource open(GapiContext context) throws InvalidGraphException {
    List<String> words = context.arguments();
    if (words.size() != 3 || !words.get(1).equals("--var") || !words.get(2).matches("to=.+")) {
      throw new InvalidGraphException(Place.NOWHERE, "mirror takes SOURCE --var to=COPY");
    }
    Place place = Place.of(words.getFirst());
    try {
      Path source = resolveLinks(Path.of(words.getFirst()));
      Path copy = resolveLinks(Path.of(words.get(2).substring("to=".length())));
      if (source.startsWith(copy) || copy.startsWith(source)) {
        throw new InvalidGraphException(place, "neither folder may lie within the other");
      }
      Subscription watch = context.watching() ? context.watch(source, Scope.TREE) : () -> {};
      context.signal();
      return new FolderGraphSource(source, copy, watch);
    } catch (IOException e) {
      throw new InvalidGraphException(place, "cannot be mirrored: " + e.getMessage());
    }
  }

  /** The path without links, as far as it exists. */
  private static Path resolveLinks(Path path) throws IOException {
    Path absolute = path.toAbsolutePath();
    return Files.exists(absolute)
        ? absolute.toRealPath()
        : resolveLinks(absolute.resolveSibling("")).resolve(absolute.getFileName()).normalize();
  }
}
