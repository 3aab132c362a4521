package dev.tend.engine.compile;

import dev.tend.api.graph.Declaration;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Problem;
import dev.tend.api.graph.RoleUse;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Says which use of a role a problem came from, and keeps many uses from repeating it. */
final class RoleProblems {
  private RoleProblems() {}

  /** A problem in a declaration. If its value came from outside the role, both places are named. */
  static Problem attribute(Problem problem, Declaration declared) {
    if (declared.use().isEmpty() || problem.place().file().equals(declared.place().file())) {
      return problem.in(declared.use());
    }
    String message = problem.message() + "; the resource is declared at " + declared.place();
    return new Problem(problem.place(), message, declared.use());
  }

  /**
   * Keeps, for each place in a role, the problems of the first use that has any there. The last of
   * them counts the other uses.
   */
  static List<Problem> withoutRepeats(List<Problem> problems) {
    Map<Place, Set<RoleUse>> uses = new HashMap<>();
    Map<Place, Integer> lastKept = new HashMap<>();
    List<Problem> kept = new ArrayList<>();
    for (Problem problem : problems) {
      RoleUse use = problem.use().orElse(null);
      if (use != null) {
        Set<RoleUse> here = uses.computeIfAbsent(problem.place(), _ -> new LinkedHashSet<>());
        here.add(use);
        if (!here.iterator().next().equals(use)) {
          continue;
        }
        lastKept.put(problem.place(), kept.size());
      }
      kept.add(problem);
    }
    lastKept.forEach((place, index) -> {
      int others = uses.getOrDefault(place, Set.of()).size() - 1;
      if (others > 0) {
        Problem last = kept.get(index);
        String count = others == 1 ? "1 more use has" : others + " more uses have";
        String message = last.fullMessage() + "; " + count + " a problem here";
        kept.set(index, new Problem(place, message));
      }
    });
    return kept;
  }
}
