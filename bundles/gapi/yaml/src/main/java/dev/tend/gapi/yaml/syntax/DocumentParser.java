package dev.tend.gapi.yaml.syntax;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Problem;
import java.util.List;
import java.util.regex.Pattern;

/** Parses the one document of a file. */
public final class DocumentParser {
  public static final String GRAPH_RULE = "a graph must be a map that starts \"graph: NAME\"";

  private DocumentParser() {}

  /**
   * Parses JSON if the file's name says so, and otherwise YAML.
   *
   * @param rule the message for a document that is no map
   * @param problems receives the mistakes that leave the rest readable
   * @throws InvalidGraphException if the syntax is broken, or the file holds nothing
   */
  public static YamlNode.Mapping parseMap(
      String file, String text, String rule, ProblemCollector problems)
      throws InvalidGraphException {
    YamlNode root = parse(file, text, problems);
    if (root instanceof YamlNode.Null) {
      throw new InvalidGraphException(
          Place.of(file),
          "the file is empty, or holds only comments; that is refused, since it may be half saved");
    }
    return ExpectNode.map(root, rule);
  }

  static YamlNode parse(String file, String text, ProblemCollector problems)
      throws InvalidGraphException {
    try {
      return file.regionMatches(true, file.length() - 5, ".json", 0, 5)
          ? JsonNodeParser.parse(file, text, problems)
          : yaml(file, text, problems);
    } catch (InvalidGraphException broken) {
      throw explainPastedText(file, text, broken);
    }
  }

  /** Falls back on JSON, because some JSON is not YAML 1.1, such as tabs between tokens. */
  private static YamlNode yaml(String file, String text, ProblemCollector problems)
      throws InvalidGraphException {
    try {
      return YamlNodeParser.parse(file, text, problems);
    } catch (InvalidGraphException notYaml) {
      if (!text.stripLeading().startsWith("{")) {
        throw notYaml;
      }
      try {
        return JsonNodeParser.parse(file, text, problems);
      } catch (InvalidGraphException notJsonEither) {
        throw notYaml;
      }
    }
  }

  /** Explains a syntax error by what copying from a web page or a chat leaves in a file. */
  private static InvalidGraphException explainPastedText(
      String file, String text, InvalidGraphException broken) {
    if (text.startsWith("```")) {
      return new InvalidGraphException(
          new Place(file, 1, 1), "this is a Markdown code fence; delete the lines with ```");
    }
    Problem problem = broken.problems().getFirst();
    List<String> lines = text.lines().limit(problem.place().line()).toList();
    // A no-break space does harm in the indentation, after a list's dash, and after a key's colon.
    Pattern misplacedSpace = Pattern.compile("[ -]*(\"?\\w+\"?:)?\u00a0");
    // The parser may fail only on a later line, so the nearest one before that is named.
    for (int line = lines.size(); line > 0; line--) {
      if (misplacedSpace.matcher(lines.get(line - 1)).lookingAt()) {
        String hint = " has a no-break space (U+00A0), which does not count as a space";
        return new InvalidGraphException(
            problem.place(), problem.message() + "; line " + line + hint);
      }
    }
    return broken;
  }
}
