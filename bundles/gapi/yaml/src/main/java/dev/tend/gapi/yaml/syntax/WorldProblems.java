package dev.tend.gapi.yaml.syntax;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Problem;
import dev.tend.service.template.TemplateEngine;

/**
 * The problems that a change in the World can solve: it is not reachable, or lacks a key. They are
 * thrown like any other, but only make the resources that meet them wait. A value that needs a
 * secret which a keyless {@code validate} cannot read is treated like one that needs the World.
 */
public final class WorldProblems {
  private static final String UNREACHED = "it needs the World, which has not been reached";
  private static final String NO_KEY = "the World has no key ";

  private WorldProblems() {}

  public static InvalidGraphException unreachable(Place place) {
    return new InvalidGraphException(place, UNREACHED);
  }

  public static InvalidGraphException missingKey(String key, Place place) {
    return new InvalidGraphException(
        place, NO_KEY + '"' + key + "\"; set it with tend world set, or give !world a default");
  }

  static boolean isUnreached(Problem problem) {
    return problem.message().equals(UNREACHED) || needsSecret(problem);
  }

  /** The message may go on to say how the template was reached. */
  public static boolean needsSecret(Problem problem) {
    return problem.message().contains(TemplateEngine.NEEDS_SECRET);
  }

  /** Whether there are problems, and all of them are of this sort. */
  public static boolean accountFor(InvalidGraphException invalid) {
    for (Problem problem : invalid.problems()) {
      if (!isUnreached(problem) && !problem.message().startsWith(NO_KEY)) {
        return false;
      }
    }
    return !invalid.problems().isEmpty();
  }
}
