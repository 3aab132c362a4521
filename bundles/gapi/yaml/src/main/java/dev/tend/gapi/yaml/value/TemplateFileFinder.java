package dev.tend.gapi.yaml.value;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.gapi.yaml.input.InputFiles;
import dev.tend.service.template.TemplateFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Finds the files that templates include and look up. Such a name may come from a variable, even
 * another host's, so it cannot lead out of the folders that the graph itself names.
 */
final class TemplateFileFinder {
  private record Search(String name, String subfolder, String user, List<Path> folders) {}

  private final InputFiles inputs;
  private final Map<Search, Optional<TemplateFile>> results = new HashMap<>();

  TemplateFileFinder(InputFiles inputs) {
    this.inputs = inputs;
  }

  /** Looks beside the template that names the file, and then in each folder and its subfolder. */
  Optional<TemplateFile> find(String name, String subfolder, Place from, List<Path> folders)
      throws InvalidGraphException {
    Search search = new Search(name, subfolder, from.file(), folders);
    Optional<TemplateFile> result = results.get(search);
    if (result == null) {
      result = search(search, from);
      results.put(search, result);
    }
    return result;
  }

  private Optional<TemplateFile> search(Search search, Place from) throws InvalidGraphException {
    if (search.name().startsWith("/") || search.name().indexOf(0) >= 0) {
      throw leadsOut(from);
    } else if (search.name().isEmpty()) {
      return Optional.empty();
    }
    Set<Path> candidates = new LinkedHashSet<>();
    candidates.add(InputFiles.resolveSibling(from, search.name()).normalize());
    for (Path folder : search.folders()) {
      candidates.add(folder.resolve(search.subfolder()).resolve(search.name()).normalize());
      candidates.add(folder.resolve(search.name()).normalize());
    }
    boolean someLeadOut = false;
    for (Path file : candidates) {
      if (search.folders().stream().noneMatch(it -> absolute(file).startsWith(absolute(it)))) {
        someLeadOut = true;
      } else if (!inputs.isMissing(file)) {
        return Optional.of(read(file, search, from));
      }
    }
    if (someLeadOut) {
      throw leadsOut(from);
    }
    return Optional.empty();
  }

  private TemplateFile read(Path file, Search search, Place from) throws InvalidGraphException {
    if (search.folders().stream().noneMatch(folder -> real(file).startsWith(real(folder)))) {
      throw leadsOut(from);
    }
    String text = inputs.readText(file, from);
    boolean isTemplate = search.subfolder().equals("templates");
    return new TemplateFile(file.toString(), isTemplate ? text.replace("\r\n", "\n") : text);
  }

  private static Path absolute(Path path) {
    return path.toAbsolutePath().normalize();
  }

  /** A file that is gone by now is reported when it is read. */
  private static Path real(Path path) {
    try {
      return path.toRealPath();
    } catch (IOException gone) {
      return absolute(path);
    }
  }

  private static InvalidGraphException leadsOut(Place from) {
    return new InvalidGraphException(
        from,
        "this file's name leads out of the graph's folder; copy the file there, and name it by a"
            + " relative path");
  }
}
