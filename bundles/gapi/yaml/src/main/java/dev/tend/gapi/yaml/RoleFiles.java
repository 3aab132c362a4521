package dev.tend.gapi.yaml;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Problem;
import dev.tend.api.graph.Spelling;
import dev.tend.gapi.yaml.input.InputFiles;
import dev.tend.gapi.yaml.syntax.ExpectNode;
import dev.tend.gapi.yaml.syntax.ProblemCollector;
import dev.tend.gapi.yaml.syntax.YamlNode;
import dev.tend.gapi.yaml.value.RoleParameter;
import dev.tend.gapi.yaml.value.VariableScope;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Finds roles, and parses each of their files once in a load. */
final class RoleFiles {
  static final String FILE = "role.yaml";
  private static final List<String> INCLUDED_KEYS =
      List.of("comment", "vars", "include", UseReader.KEY, "resources", "edges", "collect");
  private static final List<String> KEYS =
      Stream.concat(Stream.of("params", "defaults"), INCLUDED_KEYS.stream()).toList();

  /** A role as it is written. It is equal only to itself. */
  static final class Role {
    final Path path;
    final YamlNode.Mapping file;
    final Map<String, RoleParameter> parameters;

    private Role(Path path, YamlNode.Mapping file, Map<String, RoleParameter> parameters) {
      this.path = path;
      this.file = file;
      this.parameters = parameters;
    }
  }

  private final InputFiles inputs;
  private final Path graph;
  private final Map<Path, Role> byPath = new HashMap<>();
  private final Map<Path, Role> byRealPath = new HashMap<>();
  private final Map<Path, InvalidGraphException> failures = new HashMap<>();

  RoleFiles(InputFiles inputs, Path graph) {
    this.inputs = inputs;
    this.graph = graph;
  }

  /** The name of a role that is written as a name or as a path. */
  static String nameOf(String written) {
    try {
      Path last = Path.of(written).normalize().getFileName();
      return last == null || last.toString().isEmpty() ? written : last.toString();
    } catch (InvalidPathException reportedWhenItIsRead) {
      return written;
    }
  }

  private static boolean isPath(String written) {
    return written.contains("/") || written.equals(".") || written.equals("..");
  }

  /**
   * A name is looked for in {@code roles/} beside the graph, and a path from the place's folder.
   */
  Path locate(String written, Place place) throws InvalidGraphException {
    Path path;
    try {
      Path start = isPath(written) ? Path.of(place.file()) : graph.resolveSibling("roles/x");
      path = start.resolveSibling(written).resolve(FILE);
    } catch (InvalidPathException invalid) {
      throw new InvalidGraphException(place, "this cannot name a role: " + invalid.getReason());
    }
    if (!byPath.containsKey(path) && inputs.isMissing(path)) {
      throw new InvalidGraphException(place, explainMissing(written, path, place));
    }
    return path;
  }

  Role get(Path path, Place place, ProblemCollector problems) throws InvalidGraphException {
    Role role = byPath.get(path);
    if (role == null) {
      role = read(path, place, problems);
      byPath.put(path, role);
    }
    return role;
  }

  private String explainMissing(String written, Path path, Place place)
      throws InvalidGraphException {
    String cause = "there is no role \"" + written + "\", because " + path + " does not exist";
    if (!inputs.isMissing(path.resolveSibling("role.yml"))) {
      return cause + "; rename its role.yml";
    } else if (isPath(written)) {
      return cause
          + "; a role's path names its folder, and starts at "
          + Path.of(place.file()).resolveSibling(".");
    }
    List<String> known = new ArrayList<>();
    for (Path file : inputs.glob("roles/*/" + FILE, Place.of(graph.toString()))) {
      known.add(nameOf(file.resolveSibling("").toString()));
    }
    return cause + Spelling.hint(written, known);
  }

  /** A role that two paths lead to is one role, so that its resources are the same by either. */
  private Role read(Path path, Place place, ProblemCollector problems)
      throws InvalidGraphException {
    InvalidGraphException failure = failures.get(path);
    if (failure != null) {
      throw failure;
    }
    try {
      String rule = "a role must be a map with keys such as \"params\" and \"resources\"";
      YamlNode.Mapping file = inputs.readMap(path, place, rule, problems);
      Path realFolder = IncludeReader.realPath(path.resolveSibling(""));
      Role role = byRealPath.get(realFolder);
      if (role == null) {
        problems.addUnknownKeys(file, "a role", KEYS, ResourceReader.SPELLINGS);
        role = new Role(path, file, parametersOf(file, problems));
        byRealPath.put(realFolder, role);
      }
      return role;
    } catch (InvalidGraphException invalid) {
      failures.put(path, invalid);
      throw invalid;
    }
  }

  private static Map<String, RoleParameter> parametersOf(
      YamlNode.Mapping file, ProblemCollector problems) throws InvalidGraphException {
    Map<String, RoleParameter> parameters = new LinkedHashMap<>();
    YamlNode written = file.get("params");
    if (written == null) {
      return parameters;
    }
    String rule = "params must be a map from each name to its type, as in \"port: {type: int}\"";
    List<Problem> found = new ArrayList<>();
    for (YamlNode.Entry entry : ExpectNode.map(written, rule).entries().values()) {
      try {
        parameters.put(entry.key(), RoleParameter.read(entry, problems));
      } catch (InvalidGraphException invalid) {
        found.addAll(invalid.problems());
      }
    }
    if (!found.isEmpty()) {
      throw new InvalidGraphException(found);
    }
    return parameters;
  }

  /** The files of one use of a role, each after those that it includes. */
  List<YamlNode.Mapping> filesOf(Role role, VariableScope scope, GraphBuilder builder) {
    List<YamlNode.Mapping> files =
        new IncludeReader(inputs, scope, builder).readAll(role.path, role.file);
    for (YamlNode.Mapping file : files.subList(0, files.size() - 1)) {
      builder
          .problems()
          .addUnknownKeys(file, "a file of a role", INCLUDED_KEYS, ResourceReader.SPELLINGS);
    }
    return files;
  }
}
