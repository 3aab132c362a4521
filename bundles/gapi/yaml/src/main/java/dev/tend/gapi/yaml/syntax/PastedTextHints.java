package dev.tend.gapi.yaml.syntax;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Problem;
import java.util.List;
import java.util.regex.Pattern;

/** Explains a syntax error by what copying from a web page or a chat leaves in a file. */
final class PastedTextHints {
  /** A no-break space in the indentation, after a list's dash, or after a key's colon. */
  private static final Pattern MISPLACED_SPACE = Pattern.compile("[ -]*(\"?\\w+\"?:)?\u00a0");

  private PastedTextHints() {}

  static InvalidGraphException explain(String file, String text, InvalidGraphException broken) {
    if (text.startsWith("```")) {
      return new InvalidGraphException(
          new Place(file, 1, 1), "this is a Markdown code fence; delete the lines with ```");
    }
    Problem problem = broken.problems().getFirst();
    List<String> lines = text.lines().limit(problem.place().line()).toList();
    // The parser may fail only on a later line, so the nearest one before that is named.
    for (int line = lines.size(); line > 0; line--) {
      if (MISPLACED_SPACE.matcher(lines.get(line - 1)).lookingAt()) {
        return new InvalidGraphException(
            problem.place(),
            problem.message()
                + "; line "
                + line
                + " has a no-break space (U+00A0), which does not count as a space");
      }
    }
    return broken;
  }
}
