package org.example;

import dev.tend.api.Subscription;
import dev.tend.api.gapi.Gapi;
import dev.tend.api.gapi.GapiContext;
import dev.tend.api.gapi.GapiName;
import dev.tend.api.gapi.GraphSource;
import dev.tend.api.graph.Declaration;
import dev.tend.api.graph.Graph;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Problem;
import dev.tend.api.graph.ResourceId;
import dev.tend.api.graph.Value;
import dev.tend.api.machine.PathWatches.Scope;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.osgi.service.component.annotations.Component;

/** Keeps the symbolic links that a file lists, each on a line of the form LINK -> TARGET. */
@Component
@GapiName("@NAME@")
public final class @CLASS@ implements Gapi {
  @Override
  public GraphSource open(GapiContext context) throws InvalidGraphException {
    if (context.arguments().size() != 1) {
      throw new InvalidGraphException(Place.NOWHERE, "@NAME@ takes one argument: a list of links");
    }
    Path file = Path.of(context.arguments().getFirst());
    // The watch comes before the first signal, so that no edit falls between them.
    Subscription watch = context.watching() ? watch(file, context) : () -> {};
    context.signal();
    return new GraphSource() {
      @Override
      public Graph graph() throws InvalidGraphException {
        return read(file);
      }

      @Override
      public void close() {
        watch.close();
      }
    };
  }

  private static Subscription watch(Path file, GapiContext context) throws InvalidGraphException {
    try {
      return context.watch(file, Scope.INPUT);
    } catch (IOException e) {
      throw new InvalidGraphException(Place.of(file.toString()), e.getMessage());
    }
  }

  /** If this throws, Tend reports the problems and keeps the graph that it has. */
  private static Graph read(Path file) throws InvalidGraphException {
    List<Declaration> links = new ArrayList<>();
    List<Problem> problems = new ArrayList<>();
    List<String> lines = lines(file);
    for (int i = 0; i < lines.size(); i++) {
      String line = lines.get(i).strip();
      if (line.isEmpty() || line.startsWith("#")) {
        continue;
      }
      Place place = new Place(file.toString(), i + 1, 1);
      String[] sides = line.split("\\s+->\\s+");
      if (sides.length == 2) {
        Value.Mapping fields = Value.Mapping.of(Map.of("target", sides[1]));
        ResourceId id = new ResourceId("file", sides[0]);
        links.add(new Declaration(id, fields, Value.Mapping.EMPTY, place));
      } else {
        problems.add(new Problem(place, "write a link as LINK -> TARGET"));
      }
    }
    if (!problems.isEmpty()) {
      throw new InvalidGraphException(problems);
    }
    return new Graph("@NAME@", links, List.of());
  }

  private static List<String> lines(Path file) throws InvalidGraphException {
    try {
      return Files.readAllLines(file);
    } catch (IOException e) {
      throw new InvalidGraphException(Place.of(file.toString()), "not a readable file of text");
    }
  }
}
