package dev.tend.gapi.yaml;

import dev.tend.api.graph.Glob;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.gapi.yaml.input.Inputs;
import dev.tend.gapi.yaml.syntax.Awaited;
import dev.tend.gapi.yaml.syntax.Documents;
import dev.tend.gapi.yaml.syntax.Expect;
import dev.tend.gapi.yaml.syntax.Node;
import dev.tend.gapi.yaml.syntax.Problems;
import dev.tend.gapi.yaml.value.Scope;
import dev.tend.gapi.yaml.value.Variables;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.Set;

/** Follows {@code include} from file to file, and declares each file's variables on the way. */
final class Includes {
  private static final int DEEPEST = 50;
  private static final int MOST_FILES = 10_000;
  private static final List<String> KEYS = List.of("path", "optional");

  private final Inputs inputs;
  private final Variables variables;
  private final Scope scope;
  private final Draft draft;
  private final Problems problems;
  private final List<Node.Mapping> files = new ArrayList<>();
  private final Set<Path> seen = new HashSet<>();

  /** The files being read, from their real paths to the names that they were given. */
  private final SequencedMap<Path, String> chain = new LinkedHashMap<>();

  Includes(Inputs inputs, Variables variables, Scope scope, Draft draft, Problems problems) {
    this.inputs = inputs;
    this.variables = variables;
    this.scope = scope;
    this.draft = draft;
    this.problems = problems;
  }

  /** All the files of a graph, each after those that it includes. */
  List<Node.Mapping> follow(Path path, Node.Mapping file) {
    Node.Entry includes = file.entries().get("include");
    if (includes != null) {
      chain.put(identity(path), path.toString());
      includeAll(includes.value());
      chain.pollLastEntry();
    }
    files.add(file);
    return files;
  }

  private void includeAll(Node includes) {
    for (Node written : entriesOf(includes)) {
      try {
        for (Node entry : entriesOf(scope.resolve(written))) {
          include(entry, written.place());
        }
      } catch (InvalidGraphException invalid) {
        if (Awaited.explains(invalid)) {
          variables.doubt(invalid);
        }
        draft.lose(invalid);
      }
    }
  }

  /** Nothing counts as one entry, which is refused: all that a file declares would be dropped. */
  private static List<Node> entriesOf(Node includes) {
    return includes instanceof Node.Sequence list ? list.items() : List.of(includes);
  }

  private void include(Node entry, Place place) throws InvalidGraphException {
    Node path = entry;
    boolean optional = false;
    if (entry instanceof Node.Null) {
      throw new InvalidGraphException(place, "this include names no file; for none, write []");
    } else if (entry instanceof Node.Mapping options) {
      problems.addUnknownKeys(options, "an include", KEYS, List.of());
      path = options.get("path");
      if (path == null) {
        throw new InvalidGraphException(place, "this include has no path; add \"path: FILE\"");
      }
      Node flag = options.get("optional");
      optional = flag != null && Expect.flag(flag, "optional");
    }
    String name = Expect.text(path, "the path of an include");
    if (Glob.isFilePattern(name)) {
      for (Path match : inputs.glob(name, place)) {
        if (!identity(match).equals(chain.lastEntry().getKey())) {
          read(match, place);
        }
      }
    } else {
      Path file = Inputs.nextTo(place, name);
      if (!optional || !inputs.isMissing(file)) {
        read(file, place);
      }
    }
  }

  private void read(Path path, Place place) {
    try {
      String text = inputs.text(path, place);
      if (!isNew(path, place)) {
        return;
      }
      Node.Mapping file =
          Expect.map(
              Documents.parse(path.toString(), text, problems),
              "an included file must be a map with keys such as \"resources\" and \"vars\"");
      Node hostname = file.get("hostname");
      if (hostname != null) {
        problems.add(
            hostname.place(), "an included file cannot set hostname; move it to the graph");
      }
      Node onRemove = file.get(OnRemove.KEY);
      if (onRemove != null) {
        problems.add(
            onRemove.place(),
            "an included file cannot set on_remove; move it to the graph, or to each resource");
      }
      variables.enter(file.get("vars"));
      follow(path, file);
      variables.leave();
    } catch (InvalidGraphException invalid) {
      draft.lose(invalid);
    }
  }

  private boolean isNew(Path path, Place place) throws InvalidGraphException {
    Path identity = identity(path);
    if (chain.containsKey(identity)) {
      throw new InvalidGraphException(
          place,
          "the includes form a loop: "
              + String.join(" -> ", chain.values())
              + " -> "
              + path
              + "; remove one of them");
    }
    if (chain.size() > DEEPEST) {
      throw new InvalidGraphException(
          place, "includes are nested more than " + DEEPEST + " deep; flatten them");
    }
    if (seen.size() >= MOST_FILES) {
      throw new InvalidGraphException(place, "more than 10,000 files are included; join some");
    }
    return seen.add(identity);
  }

  private static Path identity(Path path) {
    try {
      return path.toRealPath();
    } catch (IOException pipeOrGone) {
      return path.toAbsolutePath();
    }
  }
}
