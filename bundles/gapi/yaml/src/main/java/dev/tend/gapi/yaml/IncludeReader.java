package dev.tend.gapi.yaml;

import dev.tend.api.graph.Glob;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.gapi.yaml.input.InputFiles;
import dev.tend.gapi.yaml.syntax.ExpectNode;
import dev.tend.gapi.yaml.syntax.WorldProblems;
import dev.tend.gapi.yaml.syntax.YamlNode;
import dev.tend.gapi.yaml.value.VariableScope;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.Set;

/** Follows {@code include} from file to file, and declares each file's variables on the way. */
final class IncludeReader {
  private static final int MAX_DEPTH = 50;
  private static final int MAX_FILES = 10_000;
  private static final List<String> KEYS = List.of("path", "optional");

  private final InputFiles inputs;
  private final VariableScope scope;
  private final GraphBuilder builder;
  private final List<YamlNode.Mapping> files = new ArrayList<>();
  private final Set<Path> seen = new HashSet<>();

  /** The files being read, from their real paths to the names that they were given. */
  private final SequencedMap<Path, String> includeChain = new LinkedHashMap<>();

  IncludeReader(InputFiles inputs, VariableScope scope, GraphBuilder builder) {
    this.inputs = inputs;
    this.scope = scope;
    this.builder = builder;
  }

  /** All the files of a graph, each after those that it includes. */
  List<YamlNode.Mapping> readAll(Path path, YamlNode.Mapping file) {
    YamlNode.Entry includes = file.entries().get("include");
    if (includes != null) {
      includeChain.put(realPath(path), path.toString());
      includeAll(includes.value());
      includeChain.pollLastEntry();
    }
    files.add(file);
    return files;
  }

  private void includeAll(YamlNode includes) {
    for (YamlNode written : entriesOf(includes)) {
      try {
        for (YamlNode entry : entriesOf(scope.resolve(written))) {
          include(entry, written.place());
        }
      } catch (InvalidGraphException invalid) {
        if (WorldProblems.accountFor(invalid)) {
          scope.variables().noteUnreadInclude(invalid);
        }
        builder.reportUnread(invalid);
      }
    }
  }

  /**
   * A blank value counts as one entry, which is then refused. Taking it for an empty list would
   * silently drop all the resources of the files that were meant.
   */
  private static List<YamlNode> entriesOf(YamlNode includes) {
    return includes instanceof YamlNode.Sequence list ? list.items() : List.of(includes);
  }

  private void include(YamlNode entry, Place place) throws InvalidGraphException {
    YamlNode path = entry;
    boolean optional = false;
    if (entry instanceof YamlNode.Null) {
      throw new InvalidGraphException(place, "this include names no file; for none, write []");
    } else if (entry instanceof YamlNode.Mapping options) {
      builder.problems().addUnknownKeys(options, "an include", KEYS, List.of());
      path = options.get("path");
      if (path == null) {
        throw new InvalidGraphException(place, "this include has no path; add \"path: FILE\"");
      }
      YamlNode flag = options.get("optional");
      optional = flag != null && ExpectNode.flag(flag, "optional");
    }
    String name = ExpectNode.text(path, "the path of an include");
    if (Glob.isFilePattern(name)) {
      for (Path match : inputs.glob(name, place)) {
        if (!realPath(match).equals(includeChain.lastEntry().getKey())) {
          read(match, place);
        }
      }
    } else {
      Path file = InputFiles.resolveSibling(place, name);
      if (!optional || !inputs.isMissing(file)) {
        read(file, place);
      }
    }
  }

  private void read(Path path, Place place) {
    try {
      String rule = "an included file must be a map with keys such as \"resources\" and \"vars\"";
      YamlNode.Mapping file = inputs.readMap(path, place, rule, builder.problems());
      if (!isNew(path, place)) {
        return;
      }
      refuse(file, "hostname", "move it to the graph");
      refuse(file, GraphPreamble.INVENTORY, "move it to the graph");
      refuse(file, OnRemoveSetting.KEY, "move it to the graph, or to each resource");
      scope.variables().enterFile(null);
      scope.variables().declareInCurrentFile(file.get("vars"), scope);
      readAll(path, file);
      scope.variables().leaveFile();
    } catch (InvalidGraphException invalid) {
      builder.reportUnread(invalid);
    }
  }

  private void refuse(YamlNode.Mapping file, String key, String cure) {
    YamlNode given = file.get(key);
    if (given != null) {
      builder.problems().add(given.place(), "an included file cannot set " + key + "; " + cure);
    }
  }

  private boolean isNew(Path path, Place place) throws InvalidGraphException {
    Path realPath = realPath(path);
    if (includeChain.containsKey(realPath)) {
      String loop = String.join(" -> ", includeChain.values()) + " -> " + path;
      throw new InvalidGraphException(
          place, "the includes form a loop: " + loop + "; remove one of them");
    } else if (includeChain.size() > MAX_DEPTH) {
      throw new InvalidGraphException(
          place, "includes are nested more than " + MAX_DEPTH + " deep; flatten them");
    } else if (seen.size() >= MAX_FILES) {
      throw new InvalidGraphException(place, "more than 10,000 files are included; join some");
    }
    return seen.add(realPath);
  }

  static Path realPath(Path path) {
    try {
      return path.toRealPath();
    } catch (IOException pipeOrGone) {
      return path.toAbsolutePath();
    }
  }
}
