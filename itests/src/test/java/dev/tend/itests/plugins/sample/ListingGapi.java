package dev.tend.itests.plugins.sample;

import dev.tend.api.Subscription;
import dev.tend.api.gapi.Gapi;
import dev.tend.api.gapi.GapiContext;
import dev.tend.api.gapi.GapiFlag;
import dev.tend.api.gapi.GapiName;
import dev.tend.api.gapi.GraphSource;
import dev.tend.api.graph.Declaration;
import dev.tend.api.graph.Graph;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.api.machine.PathWatches;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.osgi.service.component.annotations.Component;

/**
 * A GAPI that reads lines of {@code KIND NAME FIELD=VALUE...}. In them, {@code EDITION} stands for
 * the edition of its own jar.
 */
@Component
@GapiName("listing")
public final class ListingGapi implements Gapi {
  private final String edition = JarTraits.edition();

  public ListingGapi() throws Exception {
    JarTraits.misbehaveIn("constructor");
  }

  @Override
  public List<String> extensions() {
    return List.of(".list");
  }

  @Override
  public List<GapiFlag> flags() {
    return List.of(
        GapiFlag.forGraph("--listing", "FILE", "A listing."),
        GapiFlag.withValue("--listing-note", "TEXT", "Is logged."),
        GapiFlag.withoutValue("--listing-loud", "Is logged too."));
  }

  @Override
  public GraphSource open(GapiContext context) throws InvalidGraphException {
    Path file = Path.of(context.arguments().getFirst()).toAbsolutePath();
    Subscription watch = watch(file, context);
    context.log().info("opened by " + edition);
    if (context.arguments().size() > 1) {
      context.log().info("given " + context.arguments());
    }
    context.signal();
    return new GraphSource() {
      @Override
      public Graph graph() throws InvalidGraphException {
        try {
          JarTraits.misbehaveIn("graph");
          return new Graph(
              "test",
              Files.readAllLines(file).stream().map(ListingGapi.this::read).toList(),
              List.of());
        } catch (Exception e) {
          throw new InvalidGraphException(Place.of(file.toString()), "cannot be read");
        }
      }

      @Override
      public void close() {
        watch.close();
        context.log().info("closed by " + edition);
      }
    };
  }

  private Declaration read(String line) {
    String[] words = line.replace("EDITION", edition).split(" ", -1);
    Map<String, String> fields = new HashMap<>();
    for (int i = 2; i < words.length; i++) {
      String[] pair = words[i].split("=", 2);
      fields.put(pair[0], pair[1]);
    }
    return Declaration.of(words[0], words[1], fields);
  }

  private static Subscription watch(Path file, GapiContext context) throws InvalidGraphException {
    try {
      return context.watch(file, PathWatches.Scope.INPUT);
    } catch (IOException e) {
      throw new InvalidGraphException(Place.of(file.toString()), "cannot be watched");
    }
  }
}
