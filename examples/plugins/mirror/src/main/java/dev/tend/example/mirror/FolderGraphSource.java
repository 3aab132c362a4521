package dev.tend.example.mirror;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.tend.api.Subscription;
import dev.tend.api.gapi.GraphSource;
import dev.tend.api.graph.Declaration;
import dev.tend.api.graph.Graph;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Declares a {@code file} resource for each folder, file and link of the source. Files keep their
 * modes, and folders get the default one. No edges are needed: Tend puts a folder before what it
 * holds.
 */
record FolderGraphSource(Path source, Path copy, Subscription watch) implements GraphSource {
  @Override
  public Graph graph() throws InvalidGraphException {
    Place place = Place.of(source.toString());
    // Refusing keeps the last graph in force, where an empty one would empty the copy.
    if (!Files.isDirectory(source, NOFOLLOW_LINKS)) {
      throw new InvalidGraphException(place, "there is no such folder");
    }
    List<Declaration> resources = new ArrayList<>();
    try (Stream<Path> tree = Files.walk(source)) {
      for (Path entry : tree.sorted().toList()) {
        declare(entry, resources);
      }
    } catch (IOException | UncheckedIOException e) {
      throw new InvalidGraphException(place, "cannot be read: " + e.getMessage());
    }
    return new Graph("mirror", resources, List.of());
  }

  private void declare(Path entry, List<Declaration> resources) throws IOException {
    String name = copy.resolve(source.relativize(entry)).toString();
    if (Files.isSymbolicLink(entry)) {
      resources.add(file(name, Map.of("target", Files.readSymbolicLink(entry), "force", true)));
    } else if (Files.isDirectory(entry)) {
      resources.add(file(name + "/", Map.of("purge", true, "recurse", true, "force", true)));
    } else if (Files.isRegularFile(entry)) {
      String mode = "%04o".formatted((int) Files.getAttribute(entry, "unix:mode") & 0777);
      resources.add(file(name, Map.of("source", entry, "mode", mode, "force", true)));
    }
  }

  private static Declaration file(String name, Map<String, ?> fields) {
    return Declaration.of("file", name, fields);
  }

  @Override
  public void close() {
    watch.close();
  }
}
