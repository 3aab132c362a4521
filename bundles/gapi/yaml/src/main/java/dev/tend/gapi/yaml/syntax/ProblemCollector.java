package dev.tend.gapi.yaml.syntax;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Problem;
import dev.tend.api.graph.RoleUse;
import dev.tend.api.graph.Spelling;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The problems of one load. A mistake that aliases or {@code each} repeat is listed once. */
public final class ProblemCollector {
  private final Set<Problem> found = new LinkedHashSet<>();
  private final Set<Problem> unreached = new LinkedHashSet<>();
  private Optional<RoleUse> use = Optional.empty();

  /** Says which use of a role the later problems are met in, if any. */
  public void attributeTo(Optional<RoleUse> current) {
    use = current;
  }

  public void add(Place place, String message) {
    found.add(new Problem(place, message, use));
  }

  public void add(InvalidGraphException invalid) {
    for (Problem problem : invalid.problems()) {
      (WorldProblems.isUnreached(problem) ? unreached : found).add(problem.in(use));
    }
  }

  /** Where the World was needed while it was not reachable. These do not make a graph invalid. */
  public List<Problem> unreached() {
    return List.copyOf(unreached);
  }

  /** Reports each key of a map that is neither a known one nor an old spelling of one. */
  public void addUnknownKeys(
      YamlNode.Mapping map, String owner, List<String> known, List<String> old) {
    for (YamlNode.Entry entry : map.entries().values()) {
      String key = entry.key();
      if (!known.contains(key) && !old.contains(key)) {
        add(entry.place(), owner + " has no key \"" + key + "\"" + hint(key, known));
      }
    }
  }

  private static String hint(String key, List<String> known) {
    String inPlaceOfAnsibles =
        switch (key) {
          case "vars" -> "with";
          case "loop", "with_items" -> "each";
          case "roles", "dependencies" -> "use";
          case "tasks", "handlers" -> "resources";
          default -> "";
        };
    return known.contains(inPlaceOfAnsibles)
        ? "; did you mean \"" + inPlaceOfAnsibles + "\"?"
        : Spelling.hint(key, known);
  }

  public boolean isEmpty() {
    return found.isEmpty();
  }

  public List<Problem> toList() {
    return List.copyOf(found);
  }
}
